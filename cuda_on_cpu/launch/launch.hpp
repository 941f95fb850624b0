#pragma once

// Between the runtime API, which checks launches and orders them, and the engine, which runs them.

#include <cstddef>
#include <functional>
#include <vector>

#include "engine/ordering.hpp"
#include "isogrid_cc/language/records.hpp"
#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc {

/// Where a `<<<>>>` launch goes. The runtime API defines it: it checks the shape, calls `run_grid` in stream
/// order and keeps the error. `arguments` is as for cudaLaunchKernel, and lives only during the call.
void submit_launch(const Kernel& kernel, const LaunchShape& shape, void* const* arguments);

/// Keeps the error of a kernel that is called with no `<<<>>>`. The runtime API defines it too.
void note_missing_configuration();

/// A bytewise copy of a launch's arguments, for a launch that runs later.
class Arguments {
 public:
  Arguments(const Kernel& kernel, void* const* arguments) { assign(kernel, arguments); }
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  /// For the same kernel, nothing moves.
  void assign(const Kernel& kernel, void* const* arguments);

  void* const* pointers() const { return pointers_.data(); }

 private:
  std::vector<std::byte> bytes_;
  std::vector<void*> pointers_;
};

inline bool may_wait(const Kernel& kernel) { return (kernel.code->traits & DeviceCode::may_wait) != 0; }

/// Runs a grid of a valid shape to its end, in the mode that the environment asks for, after telling the
/// engine's observer. The reason for a fault has been printed. `let_others_act` is as in `StallPolicy`.
Fault run_grid(const Kernel& kernel, const LaunchShape& shape, void* const* arguments,
               detail::engine::Stream stream, bool cooperative,
               const std::function<bool(bool)>& let_others_act);

/// Prints what kernels have printed so far. CUDA does so at each launch, sync, blocking copy and callback.
void flush_device_output();

/// cudaLimitMallocHeapSize.
std::size_t device_heap_bytes();
void set_device_heap_bytes(std::size_t bytes);

/// What a GPU has for the stack of one thread, at most.
constexpr std::size_t most_local_bytes = std::size_t{512} << 10U;

/// cudaLimitStackSize.
void set_device_stack_bytes(std::size_t bytes);

/// Whether the byte belongs to a block that a kernel got from `malloc`.
bool in_device_heap(const void* address);

/// Tells a checker that has just been loaded of the blocks that kernels hold.
void register_device_heap();

}  // namespace isogrid::cc
