isogrid_add_suite(for_each for_each_test.cpp launch_shape_test.cpp HOST for_each_cpu_test.cpp large_count_test.cpp)
