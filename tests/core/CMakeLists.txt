isogrid_add_suite(core qualifiers_test.cpp HOST math_test.cpp)
