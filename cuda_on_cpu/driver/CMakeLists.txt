add_library(isogrid_cc_rewriter STATIC
  rewriter/declarations.cpp rewriter/declarators.cpp rewriter/kernels.cpp rewriter/launches.cpp rewriter/lexer.cpp
  rewriter/library_calls.cpp rewriter/refusals.cpp rewriter/rewrite.cpp rewriter/shifts.cpp rewriter/source.cpp
  rewriter/specifiers.cpp rewriter/variables.cpp)
target_include_directories(isogrid_cc_rewriter PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_features(isogrid_cc_rewriter PUBLIC cxx_std_20)
isogrid_enable_warnings(isogrid_cc_rewriter)

add_executable(isogrid-cc
  compile.cpp files.cpp flags.cpp front_end.cpp host_flags.cpp main.cpp options.cpp process.cpp toolchain.cpp)
add_executable(isogrid::cc ALIAS isogrid-cc)
set_target_properties(isogrid-cc PROPERTIES EXPORT_NAME cc RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
target_link_libraries(isogrid-cc PRIVATE isogrid_cc_compiler isogrid_cc_rewriter)
target_compile_definitions(isogrid-cc PRIVATE ISOGRID_TOOLKIT="${ISOGRID_TOOLKIT}" ISOGRID_VERSION="${PROJECT_VERSION}")
isogrid_enable_warnings(isogrid-cc)
set_property(SOURCE toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  ISOGRID_CLANG="${ISOGRID_LLVM_BINARY_DIR}/clang++" ISOGRID_OPENMP="${ISOGRID_OPENMP_LIBRARY}"
  "ISOGRID_CHECK_FLAGS_FOR_GCC=\"$<JOIN:$<TARGET_PROPERTY:isogrid_checker,FLAGS_FOR_GCC>, >\""
  "ISOGRID_CHECK_FLAGS_FOR_CLANG=\"$<JOIN:$<TARGET_PROPERTY:isogrid_checker,FLAGS_FOR_CLANG>, >\"")
add_dependencies(isogrid-cc isogrid_cudart isogrid_checker)

# clang looks here last, so only if its own version's OpenMP is not the one that is installed.
set(openmp "#error \"OpenMP in a CUDA file needs LLVM's library: install libomp-dev, and build isogrid again\"")
if(ISOGRID_OPENMP_HEADER)
  set(openmp "#include \"${ISOGRID_OPENMP_HEADER}\"")
endif()
file(CONFIGURE OUTPUT ${toolkit}/openmp/omp.h CONTENT "${openmp}\n")

# refuse(what headers...): including one of these is an error that names it, even beside a real toolkit.
function(refuse what)
  foreach(header IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${toolkit}/refused/${header}
      CONTENT "#error \"<${header}>: isogrid-cc does not support ${what}\"\n#include <${header} is not supported>\n")
  endforeach()
endfunction()
refuse("tensor cores (wmma)" mma.h)
refuse("cuBLAS" cublas.h cublas_v2.h cublas_api.h cublasLt.h cublasXt.h)
refuse("cuFFT" cufft.h cufftw.h cufftXt.h)
refuse("cuRAND" curand.h curand_kernel.h)
refuse("cuSOLVER" cusolverDn.h cusolverSp.h cusolverRf.h cusolver_common.h)
refuse("cuSPARSE" cusparse.h cusparse_v2.h)
refuse("cuDNN" cudnn.h)
refuse("cuTENSOR" cutensor.h)
refuse("NCCL" nccl.h)
refuse("NPP" npp.h nppi.h npps.h nppdefs.h)
refuse("nvJPEG" nvjpeg.h)
refuse("compiling at run time (NVRTC)" nvrtc.h nvJitLink.h)
refuse("NVML or CUPTI" nvml.h cupti.h)
refuse("graphics interoperation" cuda_gl_interop.h cuda_egl_interop.h cuda_vdpau_interop.h cudaGL.h)
refuse("floats of 8 bits or fewer" cuda_fp8.h cuda_fp6.h cuda_fp4.h)
set(rest_of_cub
  block/block_adjacent_difference block/block_discontinuity block/block_exchange block/block_histogram
  block/block_merge_sort block/block_radix_rank block/block_radix_sort block/block_raking_layout
  block/block_run_length_decode block/block_shuffle device/device_adjacent_difference device/device_copy
  device/device_for device/device_histogram device/device_memcpy device/device_merge device/device_merge_sort
  device/device_partition device/device_run_length_encode device/device_segmented_radix_sort
  device/device_segmented_reduce device/device_segmented_scan device/device_segmented_sort device/device_spmv
  device/device_topk device/device_transform warp/warp_exchange warp/warp_load warp/warp_merge_sort
  warp/warp_store thread/thread_load thread/thread_reduce thread/thread_scan thread/thread_search
  thread/thread_sort thread/thread_store grid/grid_barrier grid/grid_even_share grid/grid_mapping
  grid/grid_queue iterator/cache_modified_input_iterator iterator/cache_modified_output_iterator
  iterator/tex_obj_input_iterator util_arch util_device util_macro util_math util_namespace util_ptx)
list(TRANSFORM rest_of_cub REPLACE "(.+)" "cub/\\1.cuh")
refuse("this part of CUB" ${rest_of_cub})
refuse("Thrust's asynchronous algorithms" thrust/future.h thrust/event.h thrust/async/copy.h thrust/async/for_each.h
  thrust/async/reduce.h thrust/async/scan.h thrust/async/sort.h thrust/async/transform.h)
refuse("this part of libcu++" cuda/barrier cuda/latch cuda/pipeline cuda/ptx cuda/semaphore cuda_awbarrier.h
  cuda_awbarrier_primitives.h)
