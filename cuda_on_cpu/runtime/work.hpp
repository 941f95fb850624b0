#pragma once

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "driver_types.h"

namespace isogrid::cc::runtime {

class GraphMemory;
class Queue;

struct KernelParameters {
  cudaKernelNodeParams launch;  ///< It points to the work's own copy of the arguments.
  std::vector<cudaLaunchAttribute> attributes;
};

/// A launch, a copy or the like whose arguments have been checked. It owns them, so a graph can enqueue it
/// again and again.
struct Work {
  /// What a graph's node answers when it is asked. The work of a library has none.
  using Parameters = std::variant<std::monostate, KernelParameters, cudaMemcpy3DParms, cudaMemsetParams,
                                  cudaHostNodeParams, cudaEvent_t, std::shared_ptr<GraphMemory>>;

  cudaGraphNodeType type;
  std::function<void(Queue&)> enqueue;
  Parameters parameters{};
};

inline Work no_work() {
  return {cudaGraphNodeTypeEmpty, [](Queue&) {}};
}

}  // namespace isogrid::cc::runtime
