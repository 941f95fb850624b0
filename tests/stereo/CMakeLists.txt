isogrid_add_suite(stereo stereo_test.cpp HOST reference.cpp)
target_include_directories(test-stereo PRIVATE ${PROJECT_SOURCE_DIR}/examples)
