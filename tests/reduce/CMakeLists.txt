# Billions of values are too slow under a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(large large_count_test.cpp)
endif()
isogrid_add_suite(reduce reducers_test.cpp axes_test.cpp fused_test.cpp
  HOST types_test.cpp ${large} refusal_test.cpp reference.cpp)
isogrid_sanitize_suite(reduce SIMD)
