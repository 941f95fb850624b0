find_package(GTest REQUIRED)

# Compiling is most of the tests' time. The CPU's loops set their own level, and device code has none.
string(REPLACE -O2 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
string(REPLACE -O2 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")

# NumPy and Pillow make pictures and judge results. The first python3 on the PATH may not have them.
function(has_numpy_and_pillow verdict python)
  execute_process(COMMAND ${python} -c "import numpy, PIL" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${verdict} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(ISOGRID_PYTHON_WITH_NUMPY_AND_PILLOW python3 VALIDATOR has_numpy_and_pillow REQUIRED)

add_library(isogrid_test_support STATIC support/support.cpp)
target_include_directories(isogrid_test_support PUBLIC .)
target_link_libraries(isogrid_test_support PUBLIC isogrid::isogrid GTest::gtest_main GTest::gmock)
isogrid_enable_warnings(isogrid_test_support)

include(CMakeDependentOption)
cmake_dependent_option(ISOGRID_GPU_TESTS "Build the tests that need a GPU" "${ISOGRID_HAS_GPU}" ISOGRID_CUDA OFF)

# isogrid_add_test_program(name sources... [NVCC sources...] [HOST sources...])
# nvcc takes twice as long, so it gets the first sources only for the GPU's tests. Those after NVCC it gets in every
# build with CUDA: they keep the library's device code compiling where there is no GPU.
function(isogrid_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NVCC;HOST")
  if(ISOGRID_GPU_TESTS)
    isogrid_add_program(${name} ${arg_NVCC} ${arg_UNPARSED_ARGUMENTS} HOST ${arg_HOST})
  else()
    isogrid_add_program(${name} ${arg_NVCC} HOST ${arg_UNPARSED_ARGUMENTS} ${arg_HOST})
  endif()
endfunction()

# isogrid_add_suite(name sources... [NVCC sources...] [HOST sources...])
# The program test-NAME. CTest runs it once for each executor and instruction set that its typed tests cover, and
# once for the rest. A part that this machine cannot run reports itself skipped.
function(isogrid_add_suite name)
  isogrid_add_test_program(test-${name} ${ARGN})
  target_link_libraries(test-${name} PRIVATE isogrid_test_support)

  add_test(NAME ${name} COMMAND test-${name} --gtest_filter=-*/Cpu.*:*/Emulator.*:*/Cuda.*:OnGpu*)
  add_test(NAME ${name}.emulator COMMAND test-${name} --gtest_filter=*/Emulator.*)
  if(ISOGRID_GPU_TESTS)
    add_test(NAME ${name}.cuda COMMAND test-${name} --gtest_filter=*/Cuda.*:OnGpu*)
    set_tests_properties(${name}.cuda PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU: skipped")
  endif()
  foreach(set IN ITEMS baseline avx2 avx512 avx512_vbmi)
    add_test(NAME ${name}.cpu.${set} COMMAND test-${name} --gtest_filter=*/Cpu.*)
    set_tests_properties(${name}.cpu.${set} PROPERTIES
      ENVIRONMENT ISOGRID_INSTRUCTION_SET=${set} SKIP_REGULAR_EXPRESSION "this processor lacks ${set}")
  endforeach()
endfunction()

# isogrid_sanitize_suite(name [SIMD]): the presets asan and tsan build and run these suites alone. One that is there
# for its SIMD code is only for asan, and only on Cpu.
add_custom_target(sanitized-tests)
function(isogrid_sanitize_suite name)
  if(NOT "SIMD" IN_LIST ARGN)
    set_tests_properties(${name}.emulator PROPERTIES LABELS sanitized)
  elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    target_compile_definitions(test-${name} PRIVATE ISOGRID_TEST_CPU_ALONE)
  else()
    return()
  endif()
  add_dependencies(sanitized-tests test-${name})
  set_tests_properties(${name} ${name}.cpu.baseline ${name}.cpu.avx2 PROPERTIES LABELS sanitized)
endfunction()

isogrid_add_suite(memory memory/copy_test.cpp HOST memory/view_test.cpp)
add_subdirectory(kernel)
add_subdirectory(collectives)
add_subdirectory(executors)
add_subdirectory(for_each)
add_subdirectory(core)
add_subdirectory(chain)
add_subdirectory(nvrtc)
add_subdirectory(stereo)
add_subdirectory(compile_errors)
add_subdirectory(reduce)
add_subdirectory(arrays)
add_subdirectory(mpi)
add_subdirectory(application)
add_subdirectory(interop)
add_subdirectory(docs)
add_subdirectory(pipeline)
if(ISOGRID_PYTHON)
  add_subdirectory(python)
endif()
if(ISOGRID_CC)
  add_subdirectory(cuda_on_cpu)
endif()
add_subdirectory(check)
add_subdirectory(compat)

# The preset aarch64 builds and runs these alone.
add_custom_target(portable-tests)
foreach(suite IN ITEMS memory core for_each kernel collectives chain steps sizes augment plans kinds reduce arrays)
  add_dependencies(portable-tests test-${suite})
endforeach()
