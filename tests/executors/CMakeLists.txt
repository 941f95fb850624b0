isogrid_add_suite(executors stream_test.cpp lifetimes_test.cpp NVCC choose_test.cpp HOST host_file.cpp mirrored_test.cpp no_gpu_test.cpp
  ordering_test.cpp)
# The test of ordering listens to the engine's hooks.
target_include_directories(test-executors PRIVATE ${PROJECT_SOURCE_DIR}/src)

if(ISOGRID_CUDA)
  add_library(isogrid_old_driver SHARED old_driver.cpp)
  set_target_properties(isogrid_old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY old_driver)
  add_dependencies(test-executors isogrid_old_driver)

  add_test(NAME executors.old_driver COMMAND test-executors --gtest_filter=NoGpu.*)
  set_tests_properties(executors.old_driver PROPERTIES ENVIRONMENT ISOGRID_TEST_OLD_DRIVER=1
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:isogrid_old_driver>)
  add_test(NAME executors.hidden_gpu COMMAND test-executors --gtest_filter=NoGpu.*)
  set_tests_properties(executors.hidden_gpu PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
endif()
