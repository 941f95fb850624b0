isogrid_add_suite(kernel atomic_test.cpp block_test.cpp launch_test.cpp warp_test.cpp HOST engine_test.cpp)
# The engine's tests look at its fibers and its hooks.
target_include_directories(test-kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)
