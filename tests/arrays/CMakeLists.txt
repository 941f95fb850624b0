# Billions of values are too slow under a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(large large_count_test.cpp)
endif()
isogrid_add_suite(arrays histogram_test.cpp reduce_by_key_test.cpp scan_test.cpp sort_test.cpp ${large})
isogrid_sanitize_suite(arrays)
