function(add_package_test compiler)
  add_test(NAME package.${compiler}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${compiler} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(package.${compiler} PROPERTIES ENVIRONMENT
    "CMAKE=${CMAKE_COMMAND};CMAKE_GENERATOR=${CMAKE_GENERATOR};CXX=${CMAKE_CXX_COMPILER};CUDACXX=${CMAKE_CUDA_COMPILER}")
endfunction()

add_package_test(host)
if(ISOGRID_CUDA)
  add_package_test(nvcc)
endif()

# Never built here: this puts the consumer's source in the compile database, where clang-tidy finds it.
isogrid_add_program(package-consumer consumer/main.cpp)
set_target_properties(package-consumer PROPERTIES EXCLUDE_FROM_ALL ON)
