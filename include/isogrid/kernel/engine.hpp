#pragma once

// What kernels and executors see of the engine, which runs GPU threads on the host. A thread starts as one
// turn of a plain loop, and keeps the stack under it as a fiber only once it has to wait for another thread.

#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/grid.hpp"
#include "isogrid/kernel/waiting.hpp"

namespace isogrid::detail {

/// What the GPU keeps in special registers.
struct Place {
  Dim3 grid_dim;
  Dim3 block_dim;
  Dim3 block_idx;
  Dim3 thread_idx;
  std::byte* shared;
  bool inline_barriers = false;  ///< Set, as a constant, only by a function into which `jump` may be inlined.
};

#ifndef __CUDACC_RTC__
namespace engine {

/// Threads that follow each other along x.
struct Row {
  Place first;
  int count;
};

/// Must go through `run_threads`.
using RunRow = void (*)(const void* body, const Row& row);

struct Launch {
  std::string_view call;  ///< The public function, for messages.
  Grid grid;              ///< Its dynamic shared memory is all that a block has.
  const void* body;
  RunRow run;
  RunRow run_if_threads_wait = run;  ///< Takes over once a thread has had to wait.

  /// Memory of this OS thread that its blocks use in turn. A suspended block keeps a copy.
  std::span<const std::span<std::byte>> block_memory{};
  bool cooperative = false;      ///< All blocks may have to be resident at once.
  bool may_start_early = false;  ///< On a GPU, before the kernel ahead of it in its stream has ended.
};

}  // namespace engine
#endif
}  // namespace isogrid::detail
