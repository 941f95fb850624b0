target_sources(isogrid_cudart PRIVATE
  block_memory.cpp cluster.cpp configuration.cpp faults.cpp heap.cpp launch.cpp mode.cpp output.cpp
  registry.cpp thread.cpp missing_return.cpp)
# A debugger learns the types of threadIdx and its kin from here.
set_property(SOURCE thread.cpp TARGET_DIRECTORY isogrid_cudart APPEND PROPERTY COMPILE_OPTIONS -g)
