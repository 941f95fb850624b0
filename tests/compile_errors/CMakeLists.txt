find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The library is a system include here, as it is once installed: that hides the most from the compilers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(check Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py)
set(flags -std=c++20 -isystem ${PROJECT_SOURCE_DIR}/include)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME compile_errors.${name}.host COMMAND ${check} host ${source} ${CMAKE_CXX_COMPILER} ${flags} -fsyntax-only)
  if(ISOGRID_CUDA)
    add_test(NAME compile_errors.${name}.nvcc COMMAND ${check} nvcc ${source}
      ${CMAKE_CUDA_COMPILER} ${flags} --expt-relaxed-constexpr --extended-lambda -x cu --ptx)
  endif()
endforeach()

add_library(without_mistakes OBJECT ${sources})
target_link_libraries(without_mistakes PRIVATE isogrid::isogrid)
