# Builds a CUDA project, unedited, to run on the CPU:
#
#   cmake -B build --toolchain PREFIX/share/isogrid/toolchain.cmake [-DISOGRID_CHECK=ON]

include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR "isogrid's toolchain file needs CMake 3.25 or newer; this is ${CMAKE_VERSION}")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

set(ISOGRID_CHECK OFF CACHE BOOL "Find races and memory faults in CUDA code as it runs")
set(ISOGRID_LOCK_STEP OFF CACHE BOOL "Run the lanes of a warp in step, for old warp-synchronous code")

cmake_path(SET ISOGRID_PREFIX NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
cmake_path(APPEND ISOGRID_PREFIX lib/isogrid/cuda OUTPUT_VARIABLE ISOGRID_CUDA_ROOT)

# Keeps a variable at this value, even if the project or the command line sets it to a real toolkit's.
function(isogrid_pin variable value)
  set_property(GLOBAL PROPERTY ISOGRID_PINNED_${variable} "${value}")
  set(${variable} "${value}" PARENT_SCOPE)
  variable_watch(${variable} isogrid_restore_pinned)
endfunction()

function(isogrid_restore_pinned variable access)
  if(access MATCHES "READ")
    get_property(value GLOBAL PROPERTY ISOGRID_PINNED_${variable})
    set(${variable} "${value}" PARENT_SCOPE)
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/toolchain-compiler.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolchain-targets.cmake")

# What find_package(CUDAToolkit), find_package(CUDA) and a project's own searches find.
list(PREPEND CMAKE_PREFIX_PATH "${ISOGRID_CUDA_ROOT}")
isogrid_pin(CUDAToolkit_ROOT "${ISOGRID_CUDA_ROOT}")
isogrid_pin(CUDA_TOOLKIT_ROOT_DIR "${ISOGRID_CUDA_ROOT}")
# find_package(CUDAToolkit) looks for a variable of this name only under a new policy, and warns otherwise.
set(CMAKE_POLICY_DEFAULT_CMP0074 NEW)

# Plain C and C++ files find our headers ahead of a toolkit in /usr/include.
foreach(isogrid_language C CXX)
  list(APPEND CMAKE_${isogrid_language}_STANDARD_INCLUDE_DIRECTORIES
    "${ISOGRID_CUDA_ROOT}/include" "${ISOGRID_CUDA_ROOT}/include/cccl" "${ISOGRID_CUDA_ROOT}/refused")
endforeach()

# Not link_directories: CMake's trial builds would take that folder for one of the compiler's own, and drop it.
add_link_options("$<HOST_LINK:-L${ISOGRID_CUDA_ROOT}/lib>"
  "$<HOST_LINK:-Wl$<COMMA>-rpath$<COMMA>${ISOGRID_CUDA_ROOT}/lib>")

# Under find_package(CUDA) a project may overwrite every variable that holds flags, so a script holds ours.
function(isogrid_pass_flags)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${ARGN}>")
  list(JOIN ARGN "" name)
  list(JOIN ARGN " " flags)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/isogrid")
  file(WRITE "${folder}/with${name}" "#!/bin/sh\nexec \"\${0%/*}/nvcc\" ${flags} \"$@\"\n")
  file(CHMOD "${folder}/with${name}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  file(CREATE_LINK "${ISOGRID_CUDA_ROOT}/bin/nvcc" "${folder}/nvcc" SYMBOLIC)
  set(isogrid_nvcc "${folder}/with${name}" PARENT_SCOPE)
endfunction()

set(isogrid_flags "")
if(ISOGRID_CHECK)
  list(APPEND isogrid_flags --check)
  include("${CMAKE_CURRENT_LIST_DIR}/toolchain-check.cmake")
endif()
if(ISOGRID_LOCK_STEP)
  list(APPEND isogrid_flags --lock-step)
endif()
set(isogrid_nvcc "${ISOGRID_CUDA_ROOT}/bin/nvcc")
if(isogrid_flags)
  isogrid_pass_flags(${isogrid_flags})
endif()
isogrid_pin(CUDA_NVCC_EXECUTABLE "${isogrid_nvcc}")

cmake_language(DEFER CALL isogrid_review_targets "${CMAKE_CURRENT_SOURCE_DIR}")
cmake_policy(POP)
