#pragma once

// The forms that some functions had before CUDA 13. They were C then, so cuda_runtime_api.h alone must give
// them, even inside `extern "C"`.

#include "graphs.h"

extern "C++" {

namespace isogrid {
namespace cc {

inline cudaMemLocation location_of(int device) {
  return device == cudaCpuDeviceId ? cudaMemLocation{cudaMemLocationTypeHost, 0}
                                   : cudaMemLocation{cudaMemLocationTypeDevice, device};
}

}  // namespace cc
}  // namespace isogrid

static inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device,
                                               cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(memory, bytes, isogrid::cc::location_of(device), 0, stream);
}
static inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice,
                                        int device) {
  return cudaMemAdvise(memory, bytes, advice, isogrid::cc::location_of(device));
}
static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph, cudaGraphNode_t*,
                                               char*, size_t) {
  return cudaGraphInstantiate(ready, graph);
}
static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}
static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph,
                                              cudaGraphNode_t* error_node,
                                              cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, nullptr, nullptr};
  const cudaError_t answer = cudaGraphExecUpdate(ready, graph, &info);
  if (error_node) *error_node = info.errorNode;
  if (result) *result = info.result;
  return answer;
}

}  // extern "C++"
