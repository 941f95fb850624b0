# A user's project. It asks for no language standard and no flags: the package must bring them.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
if(WITH_NVCC)
  enable_language(CUDA)
endif()

find_package(isogrid REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE isogrid::isogrid)

if(WITH_NVCC)
  set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA)

  foreach(mistake IN ITEMS unmarked_operation calls_host_function)
    add_library(${mistake} OBJECT EXCLUDE_FROM_ALL host_only.cu)
    target_link_libraries(${mistake} PRIVATE isogrid::isogrid)
  endforeach()
  target_compile_definitions(unmarked_operation PRIVATE MARK=)
  target_compile_definitions(calls_host_function PRIVATE MARK=ISOGRID_HD)
endif()
