target_sources(isogrid_cudart PRIVATE
  atomics.cpp barriers.cpp clock.cpp float16.cpp machine.cpp math.cpp rounding.cpp small_floats.cpp tensor_cores.cpp warp.cpp)
