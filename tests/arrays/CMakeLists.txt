isogrid_add_suite(arrays histogram_test.cpp scan_test.cpp sort_test.cpp)
isogrid_sanitize_suite(arrays)
