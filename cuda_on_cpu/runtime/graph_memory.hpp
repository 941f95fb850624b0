#pragma once

#include <memory>

#include "runtime/allocations.hpp"

namespace isogrid::cc::runtime {

/// What cudaMallocAsync gives during a capture. Its address is fixed from then on, but it is live only from a
/// launch of the graph until it is freed, by a graph or by a call. Nodes share it, and it keeps itself while
/// live.
class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
 public:
  explicit GraphMemory(const Allocation& wanted);
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory();

  /// Null unless some graph's memory starts here.
  static std::shared_ptr<GraphMemory> at(const void* data);

  void* data() const { return data_; }
  bool is_live() const { return self_while_live_ != nullptr; }

  void allocate_in(Queue& queue);
  /// Without a queue, at once.
  void free_in(Queue* queue);

 private:
  void* data_;
  std::shared_ptr<GraphMemory> self_while_live_;
};

}  // namespace isogrid::cc::runtime
