# Gives the toolkit-shaped folder the names that build systems look for. All of this lies in the build tree just
# as it is installed.
set(shape ${CMAKE_CURRENT_BINARY_DIR}/shape)
file(REMOVE_RECURSE ${shape})
file(MAKE_DIRECTORY ${shape}/bin ${shape}/include ${shape}/lib)

file(CREATE_LINK ../../../../bin/isogrid-cc ${shape}/bin/nvcc SYMBOLIC)
file(CREATE_LINK lib ${shape}/lib64 SYMBOLIC)
# CUDA's headers include some of the library's, and a host compiler is told of this folder alone.
file(CREATE_LINK ../../../../include/isogrid ${shape}/include/isogrid SYMBOLIC)

# All of these are one shared library, even the static ones, so that a process has one device.
# The linker finds a script's input
# beside it and records that whole path, so a program that is linked with -lcudart needs no rpath.
# OpenMP in a CUDA file needs LLVM's library, which a link by g++ would not bring.
if(ISOGRID_OPENMP_LIBRARY)
  set(openmp " AS_NEEDED(${ISOGRID_OPENMP_LIBRARY})")
endif()
foreach(name cuda cudart cudart_static cublas cublas_static cublasLt cublasLt_static curand curand_static nvrtc nvrtc_static)
  file(REMOVE ${toolkit}/lib/lib${name}.so ${toolkit}/lib/lib${name}.a)
  file(WRITE ${shape}/lib/lib${name}.so "INPUT(libisogrid_cudart.so${openmp})\n")
endforeach()

# Many projects link libraries that they never call. Empty archives let those build, and keep real ones out.
set(archives cudadevrt culibos cudnn cupti cutensor nccl nvidia-ml nvToolsExt nvrtc-builtins)
foreach(name cufft cufftw cusolver cusparse nvjpeg nvJitLink
    nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps)
  list(APPEND archives ${name} ${name}_static)
endforeach()
foreach(name IN LISTS archives)
  file(WRITE ${shape}/lib/lib${name}.a "!<arch>\n")
endforeach()

include(cccl.cmake)

file(COPY ${shape}/ DESTINATION ${toolkit})

get_target_property(flags_for_gcc isogrid_checker FLAGS_FOR_GCC)
get_target_property(flags_for_clang isogrid_checker FLAGS_FOR_CLANG)
list(JOIN flags_for_gcc " " flags_for_gcc)
list(JOIN flags_for_clang " " flags_for_clang)
string(REPLACE -fno-elide-constructors "" c_flags_for_gcc "${flags_for_gcc}")

set(scripts ${PROJECT_BINARY_DIR}/share/isogrid)
configure_file(toolchain-check.cmake.in ${scripts}/toolchain-check.cmake @ONLY)
foreach(script toolchain.cmake toolchain-compiler.cmake toolchain-targets.cmake)
  configure_file(${script} ${scripts}/${script} COPYONLY)
endforeach()
