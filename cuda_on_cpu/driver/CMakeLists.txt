add_library(isogrid_cc_rewriter STATIC
  rewriter/declarations.cpp rewriter/declarators.cpp rewriter/inline_ptx.cpp rewriter/kernels.cpp
  rewriter/launches.cpp rewriter/lexer.cpp rewriter/library_calls.cpp rewriter/ptx_instructions.cpp
  rewriter/ptx_syntax.cpp rewriter/ptx_translation.cpp rewriter/rewrite.cpp rewriter/shifts.cpp rewriter/source.cpp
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
file(REMOVE_RECURSE ${toolkit}/refused)
refuse("cuBLAS without handles; include <cublas_v2.h>" cublas.h nvblas.h)
refuse("cuFFT" cufft.h cufftw.h cufftXt.h)
refuse("cuRAND's Mersenne Twisters" curand_mtgp32.h curand_mtgp32_host.h curand_mtgp32_kernel.h curand_mtgp32dc_p_11213.h)
refuse("cuSOLVER" cusolverDn.h cusolverSp.h cusolverRf.h cusolver_common.h)
refuse("cuSPARSE" cusparse.h cusparse_v2.h)
refuse("cuDNN" cudnn.h)
refuse("cuTENSOR" cutensor.h)
refuse("NCCL" nccl.h)
refuse("NPP" npp.h nppi.h npps.h nppdefs.h)
refuse("nvJPEG" nvjpeg.h)
refuse("compiling or linking GPU code at run time; use NVRTC" nvJitLink.h nvFatbin.h nvPTXCompiler.h nvvm.h)
refuse("the occupancy calculator; use the runtime's cudaOccupancy functions" cuda_occupancy.h)
refuse("NVML or CUPTI" nvml.h cupti.h)
refuse("graphics interoperation" cuda_gl_interop.h cuda_egl_interop.h cuda_vdpau_interop.h cudaGL.h cudaEGL.h cudaVDPAU.h
  cudaGLTypedefs.h cudaEGLTypedefs.h cudaVDPAUTypedefs.h)
