add_library(isogrid_test_job STATIC launches.cpp job.cpp)
set_target_properties(isogrid_test_job PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(isogrid_test_job PUBLIC ..)
target_link_libraries(isogrid_test_job PUBLIC isogrid::isogrid)
isogrid_enable_warnings(isogrid_test_job)

find_package(TBB REQUIRED)
isogrid_add_suite(application HOST host_test.cpp)
target_link_libraries(test-application PRIVATE isogrid_test_job TBB::tbb)

# No test runs it: it takes an hour.
isogrid_add_program(isogrid-soak HOST soak.cpp)
target_link_libraries(isogrid-soak PRIVATE isogrid_test_job)

if(NOT ISOGRID_CUDA)
  return()
endif()
find_package(CUDAToolkit REQUIRED)

# Also for the oldest GPU, so that every pattern is known to compile for it.
set_source_files_properties(launches.cpp PROPERTIES LANGUAGE CUDA COMPILE_OPTIONS -gencode=arch=compute_75,code=sm_75)
target_sources(test-application PRIVATE graph_test.cpp)
target_link_libraries(test-application PRIVATE CUDA::cudart_static)
target_compile_definitions(isogrid-soak PRIVATE SOAK_WITH_CUDA)
target_link_libraries(isogrid-soak PRIVATE CUDA::cudart_static)

# The program links the stand-in, so that is the libcuda.so.1 which the library then asks for.
add_library(isogrid_stand_in_driver SHARED stand_in_driver.cpp)
set_target_properties(isogrid_stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY stand_in)
target_include_directories(isogrid_stand_in_driver PRIVATE ..)
target_include_directories(isogrid_stand_in_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_features(isogrid_stand_in_driver PRIVATE cxx_std_20)
isogrid_enable_warnings(isogrid_stand_in_driver)
isogrid_add_program(test-stand-in HOST stand_in_test.cpp)
target_link_libraries(test-stand-in PRIVATE isogrid_test_support isogrid_stand_in_driver)
add_test(NAME application.stand_in COMMAND test-stand-in)
set_tests_properties(application.stand_in PROPERTIES
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:isogrid_stand_in_driver>)
