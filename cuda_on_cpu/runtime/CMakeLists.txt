target_sources(isogrid_cudart PRIVATE
  allocations.cpp
  arrays.cpp
  batched_copies.cpp
  calls.cpp
  captures.cpp
  copies.cpp
  device.cpp
  entry_points.cpp
  events.cpp
  gang_fetches.cpp
  graph_instances.cpp
  graph_memory.cpp
  graph_nodes.cpp
  graphs.cpp
  kernels.cpp
  loading.cpp
  memory.cpp
  module_images.cpp
  modules.cpp
  node_calls.cpp
  packed_launches.cpp
  per_thread_calls.cpp
  pools.cpp
  properties.cpp
  queue.cpp
  reset.cpp
  sampling.cpp
  streams.cpp
  tasks.cpp
  textures.cpp
  transfers.cpp
  user_objects.cpp
  variables.cpp
  vector_sampling.cpp
  worker.cpp
)

# Highway compiles one copy of the texture unit for AVX2, one for AVX-512 and one for the baseline.
find_package(hwy REQUIRED)
target_link_libraries(isogrid_cudart PRIVATE hwy::hwy)
set_source_files_properties(vector_sampling.cpp TARGET_DIRECTORY isogrid_cudart PROPERTIES COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
