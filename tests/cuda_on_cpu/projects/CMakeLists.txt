# Each project has one way of asking CMake for CUDA. Between them they use both generators and both compilers.
function(add_project_test project generator compiler)
  string(JOIN . name toolchain ${project} ${ARGN})
  add_test(NAME ${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project_test.sh ${project} ${generator} ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "CMAKE=${CMAKE_COMMAND};CXX=${compiler}")
endfunction()

set(clang ${ISOGRID_LLVM_BINARY_DIR}/clang++)

add_project_test(language Ninja ${CMAKE_CXX_COMPILER})
add_project_test(optional "Unix Makefiles" ${clang})
add_project_test(runtime_only Ninja ${CMAKE_CXX_COMPILER})
add_project_test(find_cuda "Unix Makefiles" ${CMAKE_CXX_COMPILER})
add_project_test(googletest Ninja ${CMAKE_CXX_COMPILER})
add_project_test(googletest "Unix Makefiles" ${clang} clang)
