# Finds the clang and LLVM that isogrid-cc is built on, and sets ISOGRID_CC to whether there are any.
# -DISOGRID_LLVM_CONFIG=llvm-config-NN picks a version. LLVM's own CMake package would need a C compiler, and
# every tool of LLVM to be installed.

set(oldest_llvm 19)
set(newest_llvm 22)

set(llvm_names llvm-config)
foreach(version RANGE ${oldest_llvm} ${newest_llvm})
  list(PREPEND llvm_names llvm-config-${version})
endforeach()

function(isogrid_ask_llvm program question answer)
  execute_process(COMMAND ${program} ${question} OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

function(isogrid_validate_llvm is_valid program)
  isogrid_ask_llvm(${program} --version version)
  isogrid_ask_llvm(${program} --includedir headers)
  isogrid_ask_llvm(${program} --bindir programs)
  string(REGEX MATCH "^[0-9]+" major "${version}")
  if(NOT major GREATER_EQUAL oldest_llvm OR major GREATER newest_llvm OR NOT EXISTS "${headers}/llvm/IR/Module.h"
      OR NOT EXISTS "${programs}/clang++")
    set(${is_valid} OFF PARENT_SCOPE)
  endif()
endfunction()

set(ISOGRID_CC OFF)
if(NOT CMAKE_CROSSCOMPILING)
  find_program(ISOGRID_LLVM_CONFIG NAMES ${llvm_names} VALIDATOR isogrid_validate_llvm)
endif()
if(ISOGRID_LLVM_CONFIG)
  set(ISOGRID_CC ON)
  isogrid_validate_llvm(ISOGRID_CC ${ISOGRID_LLVM_CONFIG})
endif()
if(NOT ISOGRID_CC)
  message(NOTICE "isogrid-cc is left out: it needs clang and LLVM's headers, of one version from ${oldest_llvm} to ${newest_llvm}")
  return()
endif()

isogrid_ask_llvm(${ISOGRID_LLVM_CONFIG} --version version)
string(REGEX MATCH "^[0-9]+" ISOGRID_LLVM_VERSION "${version}")
isogrid_ask_llvm(${ISOGRID_LLVM_CONFIG} --includedir ISOGRID_LLVM_INCLUDE_DIR)
isogrid_ask_llvm(${ISOGRID_LLVM_CONFIG} --bindir ISOGRID_LLVM_BINARY_DIR)
isogrid_ask_llvm(${ISOGRID_LLVM_CONFIG} --libdir ISOGRID_LLVM_LIBRARY_DIR)
set(ISOGRID_LLVM_LIBRARY ${ISOGRID_LLVM_LIBRARY_DIR}/libLLVM-${ISOGRID_LLVM_VERSION}.so)

# A system holds the OpenMP library of one version of LLVM at a time, which need not be this one.
file(GLOB ISOGRID_OPENMP_LIBRARY ${ISOGRID_LLVM_LIBRARY_DIR}/libomp.so)
if(NOT ISOGRID_OPENMP_LIBRARY)
  file(GLOB ISOGRID_OPENMP_LIBRARY /usr/lib/llvm-*/lib/libomp.so)
  file(GLOB ISOGRID_OPENMP_HEADER /usr/lib/llvm-*/lib/clang/*/include/omp.h)
  list(SUBLIST ISOGRID_OPENMP_LIBRARY 0 1 ISOGRID_OPENMP_LIBRARY)
  list(SUBLIST ISOGRID_OPENMP_HEADER 0 1 ISOGRID_OPENMP_HEADER)
endif()
