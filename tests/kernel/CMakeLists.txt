isogrid_add_suite(kernel atomic_test.cpp block_test.cpp launch_test.cpp warp_test.cpp HOST engine_test.cpp)
isogrid_sanitize_suite(kernel)
# The engine's tests look at its fibers and its hooks.
target_include_directories(test-kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)

isogrid_add_suite(bounds HOST bounds_test.cpp)
target_link_libraries(test-bounds PRIVATE isogrid::debug)

# The rest of for_each's suite visits billions of indexes, which is too slow under a sanitizer.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  isogrid_add_suite(cpu_loops HOST ../for_each/for_each_cpu_test.cpp)
  isogrid_sanitize_suite(cpu_loops)
endif()
