#pragma once

#include <cstddef>

#include "engine/context.hpp"

namespace isogrid::detail::engine {

/// The size that `set_thread_stack_bytes` asks for.
std::size_t wanted_stack_bytes();

/// A fiber's stack, above a guard. It takes memory only as it is used.
class Stack {
 public:
  /// `index` staggers the tops of neighbouring stacks, which would otherwise share a few cache sets.
  Stack(std::size_t bytes, std::size_t index);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  /// A context that will run `entry` on this stack.
  Context start(Entry& entry);

  bool guards(const void* address) const;

 private:
  std::size_t mapped_bytes_;
  std::byte* mapping_;
  bool guarded_;
  StackInfo info_;
};

}  // namespace isogrid::detail::engine
