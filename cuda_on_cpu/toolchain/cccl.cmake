# Puts NVIDIA's Thrust, CUB and libcu++ into the toolkit-shaped folder, where CUDA 13 has them.

find_path(ISOGRID_CCCL cub/version.cuh NO_DEFAULT_PATH PATHS ${PROJECT_SOURCE_DIR}/build/cccl/package/cuda/cccl/headers/include
  DOC "The folder that holds CCCL's cub, cuda, nv and thrust")

if(NOT ISOGRID_CCCL)
  message(NOTICE "isogrid-cc will lack Thrust, CUB and libcu++: ./run installs them, or set ISOGRID_CCCL")
  foreach(header cub/cub.cuh cuda/atomic cuda/barrier cuda/pipeline thrust/device_vector.h thrust/host_vector.h)
    file(WRITE ${shape}/include/cccl/${header}
      "#error \"<${header}>: isogrid was built without CCCL; name a copy with -I, or build isogrid with ./run\"\n")
  endforeach()
  return()
endif()

file(CREATE_LINK ${ISOGRID_CCCL} ${toolkit}/include/cccl SYMBOLIC)

file(STRINGS ${ISOGRID_CCCL}/cuda/std/__cccl/version.h number REGEX "define CCCL_VERSION ")
string(REGEX MATCH "[0-9]+" number "${number}")
math(EXPR major "${number} / 1000000")
math(EXPR minor "${number} / 1000 % 1000")
math(EXPR patch "${number} % 1000")

include(CMakePackageConfigHelpers)
foreach(package cccl cub libcudacxx thrust)
  set(stem ${shape}/lib/cmake/${package}/${package})
  configure_file(cccl-config.cmake ${stem}-config.cmake COPYONLY)
  write_basic_package_version_file(${stem}-config-version.cmake
    VERSION ${major}.${minor}.${patch} COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
endforeach()
