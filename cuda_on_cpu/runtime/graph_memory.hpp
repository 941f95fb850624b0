#pragma once

#include <memory>

#include "runtime/allocations.hpp"

namespace isogrid::cc::runtime {

/// What a graph's node allocates. Its address is fixed from the start, but it is live only from a launch of
/// the graph until it is freed, by a graph or by a call. Nodes share it, and it keeps itself while live.
class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
 public:
  explicit GraphMemory(const Allocation& wanted);
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory();

  /// Null unless some graph's memory starts here.
  static std::shared_ptr<GraphMemory> at(const void* data);

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  bool is_live() const { return self_while_live_ != nullptr; }

  Work allocation_work();
  Work free_work();

  /// Without a queue, at once.
  void free_in(Queue* queue);

 private:
  void* data_;
  std::size_t bytes_;
  std::shared_ptr<GraphMemory> self_while_live_;
};

/// What the work allocates or frees, or null.
inline GraphMemory* memory_of(const Work& work) {
  const auto* const memory = std::get_if<std::shared_ptr<GraphMemory>>(&work.parameters);
  return memory != nullptr ? memory->get() : nullptr;
}

/// The value in device memory that a conditional node tests, and that kernels set.
class Condition {
 public:
  /// With a first value, each launch of the graph starts with that.
  explicit Condition(std::optional<unsigned> first);
  Condition(const Condition&) = delete;
  Condition& operator=(const Condition&) = delete;
  ~Condition();

  cudaGraphConditionalHandle handle() const { return reinterpret_cast<cudaGraphConditionalHandle>(value_); }

  void start_in(Queue& queue) const;

  /// Makes the caller wait for the queue's work, which may set it. That orders nothing for the checker.
  unsigned value_after(Queue& queue) const;

 private:
  unsigned* value_;
  std::optional<unsigned> first_;
};

}  // namespace isogrid::cc::runtime
