isogrid_add_suite(reduce reducers_test.cpp axes_test.cpp fused_test.cpp
  HOST types_test.cpp large_count_test.cpp refusal_test.cpp reference.cpp)
