isogrid_add_suite(chain crops_test.cpp extremes_test.cpp resize_test.cpp transform_test.cpp HOST processors_test.cpp reference.cpp refusal_test.cpp)

# One test asks the SIMD routines for their instruction set.
target_include_directories(test-chain PRIVATE ${PROJECT_SOURCE_DIR}/src)

# A program of its own, so that the typed suite also runs on a GPU machine without OpenCV.
find_package(OpenCVModules COMPONENTS imgproc)
if(OpenCVModules_FOUND AND ISOGRID_EXAMPLES)
  isogrid_add_program(test-opencv HOST opencv_test.cpp reference.cpp)
  target_link_libraries(test-opencv PRIVATE isogrid_test_support isogrid_example_common OpenCVModules::imgproc)
  add_test(NAME opencv COMMAND test-opencv)
endif()

# The steps beyond the main job: one program holds their definitions, and the executors to those.
isogrid_add_suite(steps sinks_test.cpp stencils_test.cpp launches_test.cpp property_test.cpp NVCC same_bits_test.cpp
  HOST definitions_test.cpp inside_test.cpp reference.cpp)

isogrid_add_suite(sizes sizes_test.cpp)
isogrid_add_suite(augment augment_test.cpp)

isogrid_add_suite(plans random_steps_test.cpp stored_test.cpp HOST planner_test.cpp run_time_steps_test.cpp)

isogrid_add_suite(kinds kinds_of_bytes_test.cpp kinds_of_colors_test.cpp kinds_of_wide_test.cpp kinds_of_yuv_test.cpp
  HOST kinds_on_cpu_test.cpp)

isogrid_add_program(test-antialias HOST antialias.cpp)
add_test(NAME pillow COMMAND ${ISOGRID_PYTHON_WITH_NUMPY_AND_PILLOW} ${CMAKE_CURRENT_SOURCE_DIR}/pillow_test.py)
set_tests_properties(pillow PROPERTIES ENVIRONMENT "ISOGRID_ANTIALIAS=$<TARGET_FILE:test-antialias>")

isogrid_sanitize_suite(chain SIMD)
isogrid_sanitize_suite(steps SIMD)
isogrid_sanitize_suite(sizes SIMD)
isogrid_sanitize_suite(augment SIMD)
isogrid_sanitize_suite(plans SIMD)
isogrid_sanitize_suite(kinds SIMD)
