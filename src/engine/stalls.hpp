#pragma once

// A launch stalls when all of its threads that can run have done nothing but spin for a while. It may wait
// for the host or for another stream, or for blocks of its own that have not started.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "core/text.hpp"
#include "isogrid/kernel/engine.hpp"

namespace isogrid::detail::engine {

/// How many blocks of this many threads an H100 runs at once. So many may wait for each other here too.
inline Index most_resident_blocks(Index threads) {
  constexpr Index multiprocessors = 132, threads_of_each = 2048, blocks_of_each = 32;
  return multiprocessors * std::min(blocks_of_each, threads_of_each / round_up(threads, Index{warp_size}));
}

inline std::string describe_residency(const Grid& grid) {
  return text("at most ", most_resident_blocks(grid.threads.count()), " blocks of ", grid.threads.count(),
              " threads run at once, as on an H100, and the grid has ", grid.blocks.count());
}

struct StallPolicy {
  /// Lets others act while the launch stands still, and returns whether the host is waiting for the launch.
  /// It is told whether a thread has started or returned since its last call. It may throw, to end the
  /// launch. Without one, the launch's caller is waiting.
  std::function<bool(bool)> let_others_act{};
  /// False if the kernel is known to have no loop that waits, though its atomics may look like one.
  bool may_wait = true;
};

/// Where the OS threads of a launch meet when they stall, so that the launch stalls as a whole.
class Stalls {
 public:
  using Clock = std::chrono::steady_clock;

  /// What one OS thread has seen since its last stall.
  struct Sighting {
    bool progressed;  ///< A thread has started or returned.
    bool cycles;      ///< Its threads are just as they were at an earlier stall.
    bool lacks_room;  ///< It has blocks to start, but as many are resident as may be.
    Clock::duration busy_for;
  };

  /// While it lives, the calling OS thread runs blocks of the launch.
  class Member {
   public:
    explicit Member(Stalls& stalls);
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member();

   private:
    Stalls& stalls_;
  };

  explicit Stalls(StallPolicy policy) : policy_(std::move(policy)) {}

  /// Waits a moment for the other members to stall too, and if they do, lets others act. Returns whether the
  /// host is waiting for the launch. Throws LaunchError if the launch can never end.
  bool meet(const Launch& launch, Sighting sighting);

  bool may_wait() const { return policy_.may_wait; }

  std::atomic<Index> resident_blocks = 0;  ///< They have started, or are about to, and have not ended.

 private:
  void let_others_act();
  void judge(const Launch& launch);

  StallPolicy policy_;
  std::mutex mutex_;
  std::condition_variable changed_;
  int members_ = 0;
  int stalled_members_ = 0;
  std::uint64_t meetings_ = 0;

  bool all_cycle_ = true;  ///< These three sum up the sightings since the last meeting.
  bool progressed_ = false;
  bool lacks_room_ = false;
  bool host_waits_ = false;
  std::optional<Clock::time_point> stuck_since_;  ///< The host has waited, and nothing has progressed.
  bool has_warned_ = false;
};

}  // namespace isogrid::detail::engine
