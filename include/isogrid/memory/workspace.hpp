#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

#include "isogrid/memory/executor.hpp"

// What kernels need to pass results to each other and to the host. A stream runs one kernel at a time, so all
// its launches share one workspace, which only grows.
namespace isogrid::detail {

inline constexpr std::size_t kept_intermediates_bytes = std::size_t{512} << 20;

struct LaunchScratch {
  Index* counters = nullptr;  ///< All zero. The kernel must leave them so.
  void* states = nullptr;     ///< Uninitialised.
};

/// Holds the workspace of an executor's stream, from the first request until the launches that use it have
/// been made. Other host threads wait for it meanwhile.
class WorkspaceLease {
 public:
  explicit WorkspaceLease(const Executor& exec) : backend_{backend_of(exec)} {}

  /// A graph may replay on any stream, and so gets scratch of its own.
  LaunchScratch scratch(Index counters, std::size_t state_bytes);

  /// Uninitialized device memory for the steps that a chain stores. Up to `kept_intermediates_bytes` it is
  /// kept for the next chain; more is given back with the lease.
  std::byte* intermediates(std::size_t bytes);

  /// Pinned memory for a kernel to leave a small result in. It is used again once its last owner has gone.
  std::shared_ptr<void> result_slot(std::size_t bytes);

  /// Where a kernel tells the next `sync` that it had more values than room.
  OverflowReport* overflow_report();

 private:
  Workspace& workspace();

  Backend& backend_;
  std::shared_ptr<Workspace> workspace_;
  std::unique_lock<std::recursive_mutex> lock_;
  std::shared_ptr<void> oversized_;
};

/// Throws ShapeError.
[[noreturn]] void throw_overflow(const OverflowReport& report);

}  // namespace isogrid::detail
