target_sources(isogrid PRIVATE
  allocation.cpp context.cpp copy.cpp cuda.cpp driver.cpp errors.cpp event.cpp fill.cpp kernels.cpp profiler.cpp
  workspaces.cpp)

if(NOT ISOGRID_CUDA)
  target_include_directories(isogrid SYSTEM PRIVATE
    ${ISOGRID_NVIDIA_PACKAGES}/nvidia/cuda_runtime/include ${ISOGRID_NVIDIA_PACKAGES}/nvidia/nvtx/include)
  set_property(SOURCE fill.cpp TARGET_DIRECTORY isogrid PROPERTY COMPILE_DEFINITIONS ISOGRID_WITHOUT_NVCC)
  return()
endif()

find_package(CUDAToolkit REQUIRED)

# One build of the library serves all GPUs, whichever the project compiles for. PTX alone would not: a driver
# that is older than the toolkit cannot read it.
set(targets compute_75,sm_75,sm_80,sm_90)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  string(APPEND targets ,sm_100,sm_120)
endif()

# As data and not as an object file, which would need the CUDA runtime to register its kernels.
add_custom_command(OUTPUT fill_fat_binary.inc
  COMMAND ${CMAKE_CUDA_COMPILER} "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
    -std=c++20 --fatbin -gencode=arch=compute_75,code=[${targets}]
    -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include
    ${CMAKE_CURRENT_SOURCE_DIR}/fill.cu -o fill.fatbin
  COMMAND ${CMAKE_COMMAND} -DFROM=fill.fatbin -DTO=fill_fat_binary.inc -P ${PROJECT_SOURCE_DIR}/cmake/list-bytes.cmake
  DEPENDS fill.cu fill_job.hpp COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(isogrid_fill_kernels DEPENDS fill_fat_binary.inc)
add_dependencies(isogrid isogrid_fill_kernels)

target_include_directories(isogrid SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
