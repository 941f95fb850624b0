#include "check/kernel/spins.hpp"

#include <utility>

#include "check/checker.hpp"
#include "check/host/threads.hpp"

namespace isogrid::check {
namespace {

/// A thread that reads one address this often in a row may wait for another, though nothing says volatile.
constexpr int plain_repeats_of_a_spin = 1024;
constexpr int plain_repeats_between_polls = 32;

/// Only a loop reads one flag this often with no store between.
constexpr int flag_repeats_of_a_spin = 8;

/// A loop over many flags repeats no address soon, and must still let the others run.
constexpr unsigned volatile_reads_between_polls = 16;

/// Threads spin for good once they have done nothing but poll this often, and for this long. Another host
/// thread may yet come to release them, and so gets more time.
constexpr std::uint64_t polls_of_an_endless_spin = 1'000'000;
constexpr std::chrono::seconds time_of_an_endless_spin{3}, time_with_other_threads{30};

}  // namespace

void SpinDetector::note_barrier(BlockState& block) {
  if (!block.uses_flags) return;
  for (Thread& thread : block.threads) thread.flag_repeats = 0;
}

void SpinDetector::before_plain_access(Thread& thread, const Region& region, const Access& access) {
  if (thread.last_plain != access.address || writes(access.use)) {
    note_progress(thread, access.address, access.use);
  } else if (++thread.plain_repeats >= plain_repeats_of_a_spin) [[unlikely]] {
    if (!region.host_may_touch()) ++idle_polls_;
    if (thread.plain_repeats % plain_repeats_between_polls == 0) poll_();
  }
}

void SpinDetector::before_volatile_read(Thread& thread, Address address) {
  if (address == thread.last_flag || ++thread.volatile_reads % volatile_reads_between_polls == 0) poll_();
}

bool SpinDetector::note_flag_access(Thread& thread, const Region& region, const Access& access) {
  const bool is_store = stores(access.use);
  const bool repeats = std::exchange(thread.last_flag, is_store ? 0 : access.address) == access.address;
  thread.flag_repeats = repeats && !is_store ? thread.flag_repeats + 1 : 0;
  // The host may take as long as it likes to raise a flag.
  idle_polls_ = is_store || region.host_may_touch() ? 0 : idle_polls_ + 1;
  return thread.flag_repeats == flag_repeats_of_a_spin;
}

void SpinDetector::on_suspend() {
  if (std::exchange(idle_polls_at_stall_, idle_polls_) >= idle_polls_) ++checker().activity;
}

void SpinDetector::on_resume(bool host_waits) {
  const auto now = std::chrono::steady_clock::now();
  const bool others_got_on = std::exchange(activity_, checker().activity) != checker().activity;
  if (!host_waits || others_got_on || host_threads().runs_a_callback()) idle_since_ = now;
  spins_for_good_ = idle_polls_ >= polls_of_an_endless_spin &&
                    now - idle_since_ >= (host_threads().has_other_threads() ? time_with_other_threads
                                                                             : time_of_an_endless_spin);
}

}  // namespace isogrid::check
