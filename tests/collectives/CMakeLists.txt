isogrid_add_suite(collectives groups_test.cpp key_value_test.cpp reduce_test.cpp scan_test.cpp HOST ranking_test.cpp)
