target_sources(isogrid_cudart PRIVATE
  block_memory.cpp configuration.cpp faults.cpp heap.cpp launch.cpp mode.cpp output.cpp registry.cpp thread.cpp missing_return.cpp)
