find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A case is conform/NAME.cu with NAME.expected, which is what a GPU printed.
function(add_conform_test name case)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/conform.sh $<TARGET_FILE:isogrid-cc> ${case} ${ARGN})
endfunction()

file(GLOB answers CONFIGURE_DEPENDS conform/*.expected)
foreach(answer IN LISTS answers)
  cmake_path(GET answer STEM name)
  add_conform_test(conform.${name} ${CMAKE_CURRENT_SOURCE_DIR}/conform/${name}.cu -O2 -ccbin ${CMAKE_CXX_COMPILER})
endforeach()

# What a GPU defines and C++ does not must hold for vectors and for fibers.
file(GLOB rules CONFIGURE_DEPENDS gpu_rules/*.cu)
foreach(case IN LISTS rules)
  cmake_path(GET case STEM name)
  add_conform_test(gpu_rules.${name} ${case} -O2)
  add_conform_test(gpu_rules.${name}.debug ${case} -G)
endforeach()
add_conform_test(conform.launch_syntax.debug ${CMAKE_CURRENT_SOURCE_DIR}/conform/launch_syntax.cu -G -rdc=true)

# PTX, tensor cores and CCCL. The long tables of forms would take most of a minute to compile as vectors.
file(GLOB modern CONFIGURE_DEPENDS modern/*.cu)
foreach(case IN LISTS modern)
  cmake_path(GET case STEM name)
  set(flags -O2)
  if(name MATCHES "^(ptx_float_forms|narrow_floats)$")
    list(APPEND flags --simd none)
  endif()
  add_conform_test(modern.${name} ${case} ${flags})
endforeach()

# Under --check, faults/KIND__NAME.cu must get its report and its fixed twin none; nor may any correct program.
function(add_checked_test name case)
  add_test(NAME checked.${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/checked.py $<TARGET_FILE:isogrid-cc> ${case} ${ARGN})
endfunction()

file(GLOB cases CONFIGURE_DEPENDS faults/*.cu clean/*.cu)
foreach(name IN ITEMS atomics coop_tiles cublas cublas_lt curand declarations forms graph_api groups host_releases_kernel launch_errors
    nvrtc progress shared_memory shuffles spin_lock streams_events textures tiled_matmul waiting warp_votes)
  list(APPEND cases ${CMAKE_CURRENT_SOURCE_DIR}/conform/${name}.cu)
endforeach()
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_checked_test(${name} ${case} -ccbin ${CMAKE_CXX_COMPILER})
endforeach()
foreach(name IN ITEMS async_copies cccl_sorts clusters libcudacxx ptx_habits ptx_threads tensor_cores)
  add_checked_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/modern/${name}.cu)
endforeach()
# Makefiles ask for -O3, which must hide no fault of a kernel.
foreach(name IN ITEMS barrier-divergence__helper_in_branches global-race__block_scope_atomic misaligned__vector_load
    out-of-bounds__shared_top_bin shared-race__copy_not_awaited shared-race__loop_end uninitialized__copied_and_used)
  add_checked_test(${name}.optimized ${CMAKE_CURRENT_SOURCE_DIR}/faults/${name}.cu -O3)
endforeach()
# Each mutant of the first would wait anew, for seconds. The second's barrier is in a string.
list(FILTER cases EXCLUDE REGEX "/(waiting|nvrtc)\\.cu$")
add_test(NAME checked.mutations COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/check/mutations.py
  cuda $<TARGET_FILE:isogrid-cc> ${cases})

function(add_driver_tests script)
  foreach(part IN LISTS ARGN)
    add_test(NAME isogrid-cc.${part} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/driver/${script} ${part})
    set_tests_properties(isogrid-cc.${part} PROPERTIES ENVIRONMENT "ISOGRID_CC=$<TARGET_FILE:isogrid-cc>")
  endforeach()
endfunction()

add_driver_tests(driver_test.py Building Refusing Running)
add_driver_tests(compiler_test.py Rules Choices Generated Textures HostCode)
add_driver_tests(runtime_test.py Loading Stalling)
add_driver_tests(libraries_test.py Names Modules Mistakes)

add_executable(test-rewriter rewriter/rewriter_test.cpp)
target_link_libraries(test-rewriter PRIVATE isogrid_cc_rewriter GTest::gtest_main)
isogrid_enable_warnings(test-rewriter)
add_test(NAME rewriter COMMAND test-rewriter)

# Never built here: fuzz.sh does that. This puts the source in the compile database, where clang-tidy finds it.
add_library(rewriter-fuzz OBJECT EXCLUDE_FROM_ALL rewriter/fuzz.cpp)
target_link_libraries(rewriter-fuzz PRIVATE isogrid_cc_rewriter)

add_subdirectory(projects)
