#include "check/kernel/thread_clock.hpp"

#include <algorithm>

#include "isogrid/kernel/grid.hpp"

namespace isogrid::check {
namespace {

using detail::warp_size;

/// The times of a whole block are kept as those of one more warp.
constexpr int whole_block = detail::max_block_threads / warp_size;

std::uint64_t key_of(Index block, int warp) {
  return static_cast<std::uint64_t>(block * (whole_block + 1) + warp);
}

}  // namespace

SharedLaneTimes later_lane_times(const SharedLaneTimes& one, const SharedLaneTimes& other) {
  if (one == other || other == nullptr) return one;
  if (one == nullptr) return other;
  LaneTimes latest{};
  std::ranges::transform(*one, *other, latest.begin(), [](Time a, Time b) { return std::max(a, b); });
  if (latest == *other) return other;
  return latest == *one ? one : std::make_shared<const LaneTimes>(latest);
}

ThreadClock::ThreadClock(Index block, int warp, const LaneTimes& times)
    : by_warp_(key_of(block, warp), std::make_shared<const LaneTimes>(times)) {}

ThreadClock::ThreadClock(Index block, Time time) : ThreadClock(block, whole_block, LaneTimes{time}) {}

Time ThreadClock::time_of(Index block, int warp, int lane) const {
  const SharedLaneTimes* const times = by_warp_.find(key_of(block, warp));
  return times != nullptr && *times != nullptr ? (**times)[lane] : 0;
}

bool ThreadClock::covers(Index block, int thread, Time time) const {
  return !empty() && (time < time_of(block, whole_block, 0) ||
                      time < time_of(block, thread / warp_size, thread % warp_size));
}

}  // namespace isogrid::check
