isogrid_add_suite(core packed_test.cpp NVCC qualifiers_test.cpp HOST integers_test.cpp math_test.cpp)
set_source_files_properties(integers_test.cpp PROPERTIES COMPILE_OPTIONS -O0)

isogrid_add_program(test-plain-math HOST built_in_results.cpp)
target_compile_options(test-plain-math PRIVATE -O0)
isogrid_add_program(test-fast-math HOST built_in_results.cpp)
target_compile_options(test-fast-math PRIVATE -O2 -ffast-math)
add_dependencies(test-fast-math test-plain-math)
add_test(NAME fast_math COMMAND ${ISOGRID_PYTHON_WITH_NUMPY_AND_PILLOW} ${CMAKE_CURRENT_SOURCE_DIR}/fast_math_test.py
  $<TARGET_FILE:test-plain-math> $<TARGET_FILE:test-fast-math>)
