#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "isogrid/memory/workspace.hpp"

namespace isogrid::detail {

/// The memory behind a WorkspaceLease. It may pass from one stream to another, so it frees nothing until it
/// ends.
class Workspace : public std::enable_shared_from_this<Workspace> {
 public:
  /// For a launch that was cut short, and so left its counters other than zero.
  void forget_counters();

  // These two never wait for a lease.
  bool has_overflow_report() const;
  std::optional<OverflowReport> take_overflow_report();

  /// Frees everything, though result slots may still refer to the workspace.
  void release() noexcept;

 private:
  friend WorkspaceLease;

  struct Block {
    void* memory = nullptr;
    std::size_t bytes = 0;
  };

  /// Sizes double, so the blocks that have been outgrown are less than the one in use.
  Block allocate(Backend& backend, std::size_t bytes, Space space);

  std::recursive_mutex mutex_;
  Block counters_, states_, intermediates_;
  std::vector<Block> free_slots_;
  std::atomic<OverflowReport*> overflow_report_ = nullptr;
  std::vector<std::shared_ptr<void>> all_;
};

}  // namespace isogrid::detail
