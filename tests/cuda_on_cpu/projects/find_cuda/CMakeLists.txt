# The older find_package(CUDA), with cuda_add_library and cuda_add_executable.
cmake_minimum_required(VERSION 3.10)
project(find_cuda LANGUAGES CXX)
set(CUDA_TOOLKIT_ROOT_DIR $ENV{CUDA_PATH})
find_package(CUDA 9 REQUIRED)

cuda_select_nvcc_arch_flags(architectures Auto)
if(NOT CUDA_GPU_DETECT_OUTPUT STREQUAL "9.0")
  message(FATAL_ERROR "The emulated device was not detected")
endif()
set(CUDA_NVCC_FLAGS -arch=sm_80 -DWANTED_ARCH=800)
cuda_add_library(sum SHARED ../sources/sum.cu)
cuda_add_executable(lock_step lock_step.cu)

set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(program ../sources/main.cpp ../sources/square.cu ../sources/squares.cu)
target_link_libraries(program sum ${CUDA_curand_LIBRARY} ${CUDA_cusparse_LIBRARY})

enable_testing()
add_test(NAME program COMMAND program)
add_test(NAME lock_step COMMAND lock_step)
