find_package(TBB CONFIG QUIET)
find_package(hwy CONFIG QUIET)
if(NOT TBB_FOUND)
  message(SEND_ERROR "isogrid needs oneTBB. Install libtbb-dev, or tbb-devel, or name its folder in CMAKE_PREFIX_PATH.")
endif()
if(NOT hwy_FOUND)
  message(SEND_ERROR "isogrid needs Highway. Install libhwy-dev, or highway-devel, or name its folder in CMAKE_PREFIX_PATH.")
endif()

set(simd_sources bilinear byte_counts filter gather layout point rank resample sum yuv)
list(TRANSFORM simd_sources REPLACE ".+" "cpu/simd/\\0.cpp")

add_library(isogrid
  ${simd_sources}
  chain/binding.cpp
  core/extents.cpp
  cpu/cpu.cpp
  cpu/instruction_set.cpp
  cpu/launch.cpp
  cpu/passes.cpp
  cpu/scratch.cpp
  cpu/stages/bands.cpp
  cpu/stages/bilinear.cpp
  cpu/stages/bordered.cpp
  cpu/stages/box.cpp
  cpu/stages/convert.cpp
  cpu/stages/convolve.cpp
  cpu/stages/crop.cpp
  cpu/stages/demosaic.cpp
  cpu/stages/gather.cpp
  cpu/stages/itemwise.cpp
  cpu/stages/nearest.cpp
  cpu/stages/nv12_sink.cpp
  cpu/stages/orient.cpp
  cpu/stages/pillow.cpp
  cpu/stages/points.cpp
  cpu/stages/rank_filters.cpp
  cpu/stages/resample.cpp
  cpu/stages/resize.cpp
  cpu/stages/samples.cpp
  cpu/stages/sinks.cpp
  cpu/stages/sources.cpp
  cpu/stages/stage.cpp
  cpu/stages/statistics.cpp
  cpu/stages/strided.cpp
  cpu/stages/window.cpp
  cpu/stages/yuv.cpp
  cpu/statistics.cpp
  cpu/strip_reader.cpp
  cpu/threads.cpp
  emulator/emulator.cpp
  executors/choose.cpp
  interop/dlpack.cpp
  interop/foreign.cpp
  interop/opencv.cpp
  kernel/bounds.cpp
  kernel/groups.cpp
  kernel/limits.cpp
  memory/allocations.cpp
  memory/copy.cpp
  memory/executor.cpp
  memory/host_memory.cpp
  memory/mirror.cpp
  memory/region.cpp
  memory/staging.cpp
  memory/workspace.cpp
  ops/refusals.cpp
  ops/threshold.cpp
  patterns/domain.cpp
  patterns/histogram.cpp
  patterns/nms.cpp
  patterns/patch_layout.cpp
  patterns/pending.cpp
  patterns/reduce_by_key.cpp
  patterns/reduction.cpp
  patterns/scan.cpp
  patterns/schedule.cpp
  patterns/sort.cpp
  patterns/sort_on_cpu.cpp
  patterns/statistics.cpp
  patterns/teams.cpp
  planner/cpu_plan.cpp
  planner/describe.cpp
  planner/grid_plan.cpp
  planner/node.cpp
  planner/shape.cpp
  planner/storage.cpp
  steps/geometry/labels.cpp
  steps/geometry/shapes.cpp
  steps/points/only_for.cpp
  steps/points/statistics.cpp
  steps/points/where.cpp
  steps/sinks/frame_ring.cpp
  steps/sources/shapes.cpp
  steps/sources/yuv.cpp
  steps/stencils/parameters.cpp
)
add_library(isogrid::isogrid ALIAS isogrid)
set_target_properties(isogrid PROPERTIES
  POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL "" VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# A program that is checked has instrumented copies of templates, which a shared library must not run.
target_link_options(isogrid PRIVATE LINKER:-Bsymbolic-functions)
target_include_directories(isogrid
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE .)
target_link_libraries(isogrid PRIVATE TBB::tbb hwy::hwy hwy::hwy_contrib)
target_compile_features(isogrid PUBLIC cxx_std_20)
isogrid_require_cuda_dialect(isogrid)
target_compile_options(isogrid PRIVATE -fno-fast-math -ffp-contract=off)
isogrid_enable_warnings(isogrid)
add_subdirectory(engine)
add_subdirectory(pipeline)
add_subdirectory(jit)
if(NOT SKBUILD)
  add_subdirectory(check)
endif()

# Highway compiles one copy of the SIMD routines for each InstructionSet, and no others.
set_source_files_properties(${simd_sources} PROPERTIES COMPILE_DEFINITIONS
  "HWY_WANT_AVX3_DL;HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Interleaving the channels' instructions keeps the processor's short vector queues busy.
set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")

# Users' operations vectorise only if math sets no errno and traps on nothing. Neither flag changes a result.
isogrid_host_options(isogrid PUBLIC -fno-math-errno -fno-trapping-math)
# The headers undo -ffast-math for their own code. From version 17 on, clang lets no header undo this part of it.
target_compile_options(isogrid PUBLIC
  $<$<AND:$<COMPILE_LANG_AND_ID:CXX,Clang>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,17>>:-fno-finite-math-only>)
# A loop with an atomic or a call in it stays scalar, which is no mistake of the user's.
target_compile_options(isogrid PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>)

# The four diagnostics say that device code calls a host function. As warnings, which a system include hides, they
# leave an empty kernel behind.
target_compile_options(isogrid PUBLIC "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr;--extended-lambda;--diag-error=20011,20013,20014,20015>")

# A wheel needs no toolkit: NVRTC compiles its kernels, and two of NVIDIA's Python packages have the headers.
if(SKBUILD AND NOT ISOGRID_CUDA)
  find_path(ISOGRID_NVIDIA_PACKAGES nvidia/cuda_runtime/include/cuda.h)
endif()
if(ISOGRID_CUDA OR ISOGRID_NVIDIA_PACKAGES)
  add_subdirectory(cuda)
else()
  target_sources(isogrid PRIVATE cuda/absent.cpp)
endif()

# Linking isogrid::exact gives users' own arithmetic the same bits on every executor.
add_library(isogrid_exact INTERFACE)
add_library(isogrid::exact ALIAS isogrid_exact)
set_target_properties(isogrid_exact PROPERTIES EXPORT_NAME exact)
target_link_libraries(isogrid_exact INTERFACE isogrid)
target_compile_options(isogrid_exact INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--fmad=false>)
isogrid_host_options(isogrid_exact INTERFACE -ffp-contract=off)

# Linking isogrid::debug makes views check their bounds.
add_library(isogrid_debug INTERFACE)
add_library(isogrid::debug ALIAS isogrid_debug)
set_target_properties(isogrid_debug PROPERTIES EXPORT_NAME debug)
target_link_libraries(isogrid_debug INTERFACE isogrid)
target_compile_definitions(isogrid_debug INTERFACE ISOGRID_DEBUG)
