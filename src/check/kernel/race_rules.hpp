#pragma once

// Which conflicts are races. Two accesses conflict if neither happens before the other and one of them
// writes. These are not reported, or only as a warning:
//
// - two atomics, unless one has too narrow a scope;
// - volatile words that are used as flags are;
// - a plain read that the same thread then confirms with a compare-and-swap;
// - stores of one value.

#include <span>

#include "check/kernel/happens_before.hpp"
#include "check/kernel/threads.hpp"

namespace isogrid::check {

struct Conflict {
  const Region& region;
  const Access& access;
  Record now;
  Record earlier;
};

class RaceRules {
 public:
  explicit RaceRules(HappensBefore& order) : order_(order) {}

  void judge(Thread& thread, const Conflict& conflict);
  /// A plain read follows another block's write, but with no fence after the flag that said so.
  static void judge_unfenced_read(Thread& thread, const Conflict& pair);

  // What tells flags from data.
  static void note_fence(Thread& thread, Scope scope);
  /// A flag's write, if a fence has just come before it.
  static Use classify_volatile_write(Thread& thread);
  void note_flag_write(Thread& thread, const Region& region, const Access& access);
  void note_flag_read(Thread& thread, const Region& region, const Access& access);
  void note_polling(Thread& thread, const Region& region, const Access& access);
  static void note_barrier(BlockState& block);
  static void note_warp_call(std::span<Thread> warp, std::uint32_t members);

  /// CUDA's guide starts a loop of these with a plain read, whose value the swap confirms.
  static void note_compare_and_swap(Thread& thread, Region& region, const Access& access);

 private:
  void judge_flags(Thread& thread, const Conflict& conflict);
  FlagUse& flags_in(const Thread& thread, const Region& region);

  HappensBefore& order_;
  FlagUse global_flags_;
};

void defer_report(Thread& thread, const PendingReport& report);

/// For a thread that has one, at its next write, wait or return.
void settle_pending_report(Thread& thread);

}  // namespace isogrid::check
