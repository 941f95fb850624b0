if(ISOGRID_CUDA)
  find_package(CUDAToolkit REQUIRED)
  isogrid_add_program(test-nvrtc HOST headers_test.cpp)
  # The target CUDA::nvrtc would bring the driver too, which only a machine with a GPU has.
  target_link_libraries(test-nvrtc PRIVATE GTest::gtest_main CUDA::toolkit ${CUDA_nvrtc_LIBRARY})
  target_compile_definitions(test-nvrtc PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME nvrtc COMMAND test-nvrtc)
endif()
