target_sources(isogrid_cudart PRIVATE atomics.cpp clock.cpp float16.cpp machine.cpp math.cpp rounding.cpp warp.cpp)
