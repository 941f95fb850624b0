# check_language and enable_language, find_package(CUDAToolkit), a static library, and a library that we lack.
cmake_minimum_required(VERSION 3.18)
project(optional LANGUAGES CXX)
set(CMAKE_CUDA_COMPILER $ENV{CUDA_PATH}/bin/nvcc CACHE FILEPATH "" FORCE)

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(FATAL_ERROR "No CUDA")
endif()
set(CMAKE_CUDA_ARCHITECTURES all-major)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

add_library(both STATIC ../sources/square.cu ../sources/squares.cu ../sources/sum.cu)
set_target_properties(both PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_compile_definitions(both PRIVATE WANTED_ARCH=900)

add_library(lax OBJECT ../sources/lax.cu)
target_compile_options(lax PRIVATE -Xcompiler=-Wall,-Wextra,-Werror)

add_executable(program ../sources/main.cpp)
target_link_libraries(program both CUDA::cudart CUDA::cufft CUDA::cublas CUDA::curand CUDA::nvrtc CUDA::cuda_driver)

add_executable(calls_cufft EXCLUDE_FROM_ALL calls_cufft.cpp)
target_link_libraries(calls_cufft CUDA::cufft)

enable_testing()
add_test(NAME program COMMAND program)
