option(ISOGRID_BENCH_CPU_PEERS "Link isogrid-bench with the CPU peers that are installed" ON)

find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

# What a user's ordinary build gets: -O2, and no -march.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CUDA_FLAGS_RELEASE "-O2 -DNDEBUG")

add_library(isogrid_bench_harness OBJECT
  harness/case.cpp harness/floor.cpp harness/floor_cpu.cpp harness/main.cpp harness/memory.cpp harness/summary.cpp)
target_include_directories(isogrid_bench_harness PUBLIC .)
target_compile_features(isogrid_bench_harness PUBLIC cxx_std_20)
target_link_libraries(isogrid_bench_harness PUBLIC benchmark::benchmark TBB::tbb hwy::hwy)
isogrid_enable_warnings(isogrid_bench_harness)
if(ISOGRID_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(isogrid_bench_harness PRIVATE harness/gpu.cpp harness/floor_gpu.cu)
  target_link_libraries(isogrid_bench_harness PUBLIC CUDA::cudart_static)
else()
  target_sources(isogrid_bench_harness PRIVATE harness/no_gpu.cpp)
endif()

# A file's name says how it is built, so a new workload needs no line here: README.md has the table.
file(GLOB_RECURSE ours CONFIGURE_DEPENDS workloads/isogrid.cpp)
file(GLOB_RECURSE plain CONFIGURE_DEPENDS workloads/workload.cpp workloads/reference.cpp)
if(ISOGRID_CUDA)
  file(GLOB_RECURSE gpu_peers CONFIGURE_DEPENDS workloads/*.cu)
endif()
isogrid_add_program(isogrid-bench ${ours} ${gpu_peers} HOST ${plain})
target_link_libraries(isogrid-bench PRIVATE isogrid_bench_harness)
# Some workloads time the kernels of the examples.
target_include_directories(isogrid-bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)

# add_plain_cuda(program cases flags...): gives the program the kernels that isogrid-cc builds, and their cases.
function(add_plain_cuda program cases)
  if(NOT ISOGRID_CC)
    return()
  endif()
  add_custom_command(OUTPUT ${program}.o DEPFILE ${program}.d DEPENDS isogrid-cc plain_cuda/kernels.cu
    COMMAND isogrid-cc ${ARGN} -ccbin ${CMAKE_CXX_COMPILER} -MD -c ${CMAKE_CURRENT_SOURCE_DIR}/plain_cuda/kernels.cu -o ${program}.o)
  target_sources(${program} PRIVATE ${cases} ${program}.o)
  # By name, as isogrid-cc links it. By target, the program would look for it relative to the working directory.
  target_link_directories(${program} PRIVATE ${PROJECT_BINARY_DIR}/${ISOGRID_TOOLKIT}/lib)
  target_link_libraries(${program} PRIVATE -lisogrid_cudart)
endfunction()
add_plain_cuda(isogrid-bench plain_cuda/cases.cpp)

isogrid_add_program(isogrid-scaling scaling.cpp)
target_include_directories(isogrid-scaling PRIVATE ${PROJECT_SOURCE_DIR}/examples)

# Its 784 chains take many minutes to compile, so it is built only when asked for by name.
set(rows "")
foreach(kind RANGE 1 27)
  list(APPEND rows ${CMAKE_CURRENT_BINARY_DIR}/pairs/row${kind}.cpp)
  file(CONFIGURE OUTPUT pairs/row${kind}.cpp CONTENT "#define FIRST_KIND ${kind}\n#include \"pairs/row.cpp\"\n")
endforeach()
isogrid_add_program(isogrid-pairs pairs/row.cpp ${rows} HOST pairs/main.cpp)
target_include_directories(isogrid-pairs PRIVATE .)
set_target_properties(isogrid-pairs PROPERTIES EXCLUDE_FROM_ALL ON)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  isogrid_add_program(isogrid-ranks HOST ranks.cpp)
  target_include_directories(isogrid-ranks PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(isogrid-ranks PRIVATE MPI::MPI_CXX)
endif()

# add_cpu_peer(name targets...): builds every NAME.cpp if the targets exist, and has the program say so if not.
function(add_cpu_peer name)
  foreach(library IN LISTS ARGN)
    if(NOT ISOGRID_BENCH_CPU_PEERS OR NOT TARGET ${library})
      set(absent_peers "${absent_peers} ${name}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS workloads/${name}.cpp)
  target_sources(isogrid-bench PRIVATE ${sources})
  target_link_libraries(isogrid-bench PRIVATE ${ARGN})
endfunction()

find_package(OpenCVModules QUIET COMPONENTS imgproc)
add_cpu_peer(opencv OpenCVModules::imgproc)

# The everyday calls for nine types of pixel, which is also built only when asked for by name.
set(pixels "")
foreach(channel uint8_t uint16_t float)
  foreach(channels 1 3 4)
    list(APPEND pixels ${CMAKE_CURRENT_BINARY_DIR}/neighbors/${channel}_${channels}.cpp)
    file(CONFIGURE OUTPUT neighbors/${channel}_${channels}.cpp CONTENT "#include \"workloads/everyday/calls.hpp\"
static const bool added = bench::everyday::add_isogrid<${channel}, ${channels}>();\n")
  endforeach()
endforeach()
isogrid_add_program(isogrid-neighbors ${pixels}
  HOST neighbors/variants.cpp workloads/everyday/reference.cpp workloads/everyday/workload.cpp)
target_link_libraries(isogrid-neighbors PRIVATE isogrid_bench_harness)
set_target_properties(isogrid-neighbors PROPERTIES EXCLUDE_FROM_ALL ON)
if(ISOGRID_BENCH_CPU_PEERS AND TARGET OpenCVModules::imgproc)
  target_sources(isogrid-neighbors PRIVATE workloads/everyday/opencv.cpp)
  target_link_libraries(isogrid-neighbors PRIVATE OpenCVModules::imgproc)
endif()

find_package(OpenCVModules QUIET COMPONENTS calib3d)
add_cpu_peer(calib3d OpenCVModules::calib3d)

find_package(OpenMP QUIET COMPONENTS CXX)
add_cpu_peer(openmp OpenMP::OpenMP_CXX)

find_package(HalideJit QUIET)
add_cpu_peer(halide HalideJit::HalideJit)

find_package(OpenCL QUIET)
find_path(OPENCL_HPP_DIR CL/opencl.hpp)
find_file(POCL_DRIVER pocl.icd PATHS /etc/OpenCL/vendors)
if(OpenCL_FOUND AND OPENCL_HPP_DIR AND POCL_DRIVER)
  add_library(Pocl::OpenCL ALIAS OpenCL::OpenCL)
endif()
add_cpu_peer(pocl Pocl::OpenCL)

# The cases that run under the checker are a program of their own, since it instruments what it is linked to.
add_library(isogrid_bench_checked OBJECT checked/isogrid.cpp)
target_include_directories(isogrid_bench_checked PRIVATE .)
target_link_libraries(isogrid_bench_checked PRIVATE isogrid::check)
isogrid_enable_warnings(isogrid_bench_checked)
isogrid_add_program(isogrid-bench-checked HOST workloads/kernels/workload.cpp)
target_link_libraries(isogrid-bench-checked PRIVATE isogrid_bench_checked isogrid_bench_harness)
add_plain_cuda(isogrid-bench-checked checked/plain_cuda.cpp --check)
add_dependencies(isogrid-bench isogrid-bench-checked)

find_library(OCLGRIND_LIBRARY oclgrind-rt PATH_SUFFIXES oclgrind)
if(ISOGRID_BENCH_CPU_PEERS AND OCLGRIND_LIBRARY AND OpenCL_FOUND)
  target_sources(isogrid-bench-checked PRIVATE checked/oclgrind.cpp)
  target_include_directories(isogrid-bench-checked PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(isogrid-bench-checked PRIVATE BENCH_OCLGRIND_LIBRARY="${OCLGRIND_LIBRARY}")
else()
  string(APPEND absent_peers " oclgrind")
endif()

# From version 1.8, Google Benchmark wants a unit on --benchmark_min_time; before, it refuses one.
if(benchmark_VERSION VERSION_GREATER_EQUAL 1.8)
  set(seconds_suffix s)
endif()
set_property(SOURCE harness/main.cpp PROPERTY COMPILE_DEFINITIONS
  BENCH_ABSENT_PEERS="${absent_peers}" BENCH_SECONDS_SUFFIX="${seconds_suffix}")
