#pragma once

#include "isogrid/core/function_ref.hpp"
#include "isogrid/kernel/thread.hpp"
#include "isogrid/memory/executor.hpp"

namespace isogrid {

/// Runs what `Cuda` runs, with the same launch shapes and thread indexes, on the calling thread. Each
/// Emulator stands for one stream, and all of them share one device memory, apart from the host's.
class Emulator : public Executor {
 public:
  Emulator();
};

namespace detail {

void emulate(const Grid& grid, FunctionRef<void(Thread&)> body);

}  // namespace detail

}  // namespace isogrid
