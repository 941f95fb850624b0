# LANGUAGES CUDA, with two shared libraries, separable compilation, and a real toolkit's paths written in.
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_COMPILER $ENV{CUDA_PATH}/bin/nvcc)
project(language LANGUAGES CXX CUDA)
include_directories($ENV{CUDA_PATH}/include)

add_library(squares SHARED ../sources/square.cu ../sources/squares.cu)
set_target_properties(squares PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES native)

add_library(sum SHARED ../sources/sum.cu)
set_target_properties(sum PROPERTIES CUDA_ARCHITECTURES "52;86-real;120" CUDA_RUNTIME_LIBRARY Shared)
target_compile_definitions(sum PRIVATE WANTED_ARCH=860)
target_compile_features(sum PRIVATE cuda_std_20)

add_library(lax OBJECT ../sources/lax.cu)
target_compile_options(lax PRIVATE -Xcompiler=-Wall,-Werror,-Werror=sign-compare)

add_executable(program ../sources/main.cpp)
target_link_libraries(program squares sum $ENV{CUDA_PATH}/lib64/libcudart.so)

find_package(CUDAToolkit REQUIRED)
find_package(CCCL 3 REQUIRED)
add_executable(host_thrust ../sources/host_thrust.cpp)
target_link_libraries(host_thrust CCCL::Thrust CUDA::cudart)

enable_testing()
add_test(NAME host_thrust COMMAND host_thrust)
add_test(NAME program COMMAND program)
