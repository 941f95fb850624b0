#pragma once

// Threads that spin. The checker sees every read, so it can have a thread give way in a loop that the engine
// would not notice, and it can tell when a launch will spin for good.

#include <chrono>
#include <cstdint>

#include "check/kernel/threads.hpp"

namespace isogrid::check {

class SpinDetector {
 public:
  explicit SpinDetector(void (*poll)() noexcept) : poll_(poll) {}

  /// A plain access that cannot be a part of a spin.
  void note_progress(Thread& thread, Address address, Use use) {
    thread.last_plain = writes(use) ? address | write_mark : address;
    thread.plain_repeats = 0;
    idle_polls_ = 0;
  }
  void note_end_of_thread() { idle_polls_ = 0; }
  static void note_barrier(BlockState& block);

  // Other threads may run in these two, and so may other work, which may free memory.
  void before_plain_access(Thread& thread, const Region& region, const Access& access);
  void before_volatile_read(Thread& thread, Address address);

  /// Of a volatile or atomic access. Returns true once, when the thread is first seen to poll that address.
  bool note_flag_access(Thread& thread, const Region& region, const Access& access);

  // The launch stalls, and goes on again.
  void on_suspend();
  void on_resume(bool host_waits);

  /// Whether the launch has only polled for seconds, with the host waiting and nothing left to release it.
  bool spins_for_good() const { return spins_for_good_; }

 private:
  void (*poll_)() noexcept;
  std::uint64_t idle_polls_ = 0;  ///< Since any thread last did something else.
  std::uint64_t idle_polls_at_stall_ = 0;
  std::uint64_t activity_ = 0;  ///< The checker's, as of `idle_since_`.
  std::chrono::steady_clock::time_point idle_since_{};
  bool spins_for_good_ = false;
};

}  // namespace isogrid::check
