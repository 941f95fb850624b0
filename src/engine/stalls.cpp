#include "engine/stalls.hpp"

#include <cstdio>
#include <thread>
#include <utility>

#include "engine/watcher.hpp"
#include "isogrid/core/error.hpp"

namespace isogrid::detail::engine {
namespace {

/// A member that is busy may in turn wait for the blocks of one that has stalled, in a loop that never polls.
/// So a member waits only this long for the others, plus twice what its own turn took, as theirs may be as
/// long.
constexpr std::chrono::milliseconds wait_for_members{100};

constexpr std::chrono::seconds time_before_failure{3};
constexpr std::chrono::seconds time_before_warning{5};

}  // namespace

Stalls::Member::Member(Stalls& stalls) : stalls_(stalls) {
  const std::scoped_lock lock{stalls_.mutex_};
  ++stalls_.members_;
}

Stalls::Member::~Member() {
  const std::scoped_lock lock{stalls_.mutex_};
  --stalls_.members_;
  stalls_.stuck_since_.reset();
  if (stalls_.stalled_members_ > 0) stalls_.changed_.notify_all();
}

bool Stalls::meet(const Launch& launch, Sighting sighting) {
  std::unique_lock lock{mutex_};
  if (sighting.progressed) stuck_since_.reset();
  progressed_ = progressed_ || sighting.progressed;
  all_cycle_ = all_cycle_ && sighting.cycles;
  lacks_room_ = lacks_room_ || sighting.lacks_room;

  ++stalled_members_;
  const std::uint64_t meeting = meetings_;
  const auto is_complete = [&] { return meetings_ != meeting || stalled_members_ == members_; };
  if (!changed_.wait_for(lock, wait_for_members + 2 * sighting.busy_for, is_complete)) {
    --stalled_members_;
  } else if (meetings_ == meeting) {
    // The others need the lock to go on, so all of the launch stands still until this returns.
    ++meetings_;
    stalled_members_ = 0;
    changed_.notify_all();
    let_others_act();
    judge(launch);
  }
  return host_waits_;
}

void Stalls::let_others_act() {
  if (watcher != nullptr) watcher->suspend();
  const auto resume = [](const bool* host_waits) {
    if (watcher != nullptr) watcher->resume(*host_waits);
  };
  const std::unique_ptr<const bool, decltype(resume)> resume_at_exit{&host_waits_};
  if (policy_.let_others_act) {
    host_waits_ = policy_.let_others_act(std::exchange(progressed_, false));
  } else {
    host_waits_ = true;
    std::this_thread::yield();
  }
}

void Stalls::judge(const Launch& launch) {
  const bool all_cycle = std::exchange(all_cycle_, true), lacks_room = std::exchange(lacks_room_, false);
  const Clock::time_point now = Clock::now();
  if (!host_waits_ || !stuck_since_) stuck_since_ = now;
  const Clock::duration stuck_for = now - stuck_since_.value_or(now);

  if (all_cycle && lacks_room && stuck_for >= time_before_failure) {
    throw LaunchError{text(launch.call, ": its blocks wait for blocks that have not started, since ",
                           describe_residency(launch.grid))};
  }
  // The threads of a cooperative launch may well outlast this, from one grid sync to the next.
  if (stuck_for < time_before_warning || launch.cooperative || std::exchange(has_warned_, true)) return;
  const bool fits = launch.grid.blocks.count() <= most_resident_blocks(launch.grid.threads.count());
  const std::string warning =
      text("isogrid: ", launch.call, ": threads have been spinning for ", time_before_warning.count(),
           " s while the host waits for them", fits ? "" : "; " + describe_residency(launch.grid), "\n");
  std::fputs(warning.c_str(), stderr);
}

}  // namespace isogrid::detail::engine
