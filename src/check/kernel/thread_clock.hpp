#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "check/shadow.hpp"
#include "check/vector_clock.hpp"
#include "isogrid/core/integers.hpp"

namespace isogrid::check {

/// For each lane of a warp, the time before which its accesses are ordered.
using LaneTimes = std::array<Time, 32>;

using SharedLaneTimes = std::shared_ptr<const LaneTimes>;
SharedLaneTimes later_lane_times(const SharedLaneTimes& one, const SharedLaneTimes& other);

/// A vector clock over the threads of one launch.
class ThreadClock {
 public:
  ThreadClock() = default;
  /// Of the lanes of one warp.
  ThreadClock(Index block, int warp, const LaneTimes& times);
  /// Of all threads of a block, up to a barrier.
  ThreadClock(Index block, Time time);

  bool empty() const { return by_warp_.empty(); }
  bool covers(Index block, int thread, Time time) const;
  void join(const ThreadClock& other) { by_warp_.join(other.by_warp_); }

  bool operator==(const ThreadClock&) const = default;

 private:
  Time time_of(Index block, int warp, int lane) const;

  VectorClock<SharedLaneTimes, later_lane_times> by_warp_;
};

}  // namespace isogrid::check
