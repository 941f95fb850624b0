# The host's compiler builds all of these, those for a GPU too.
isogrid_add_suite(pipeline
  HOST augment_test.cpp cache_test.cpp geometry_test.cpp patterns_test.cpp points_test.cpp random_test.cpp
  refusal_test.cpp stencils_test.cpp)
target_include_directories(test-pipeline PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test-pipeline PRIVATE isogrid_samples)
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
  ISOGRID_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache ISOGRID_CXX=${CMAKE_CXX_COMPILER})
if(ISOGRID_CUDA)
  set_property(SOURCE cache_test.cpp PROPERTY COMPILE_DEFINITIONS WITH_NVRTC)
endif()
