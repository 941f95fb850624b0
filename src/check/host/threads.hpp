#pragma once

// Happens-before between host threads. What one thread has waited for is ordered before another's work only
// through a lock, an atomic, a join or the like.
//
// The checker *follows* the main thread, those that checked code starts, and host functions. Any other
// thread, such as OpenMP's, is ordered by code that it cannot see. Those are *foreign*: they share one clock,
// which is joined with every other thread's, both ways.

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "check/timelines.hpp"

struct isogrid::detail::engine::Caller {
  check::Clock clock;
  check::Path path;
  Stream host_thread;
};

namespace isogrid::check {

using detail::engine::Caller;

/// Set whenever the calling host thread enters a checked function.
[[gnu::tls_model("initial-exec")]] extern __thread std::atomic<bool> has_entered_checked_code;

/// A thread's accesses since it last told anyone of them, or learned anything. They are recorded as one
/// operation.
struct Segment {
  Stream timeline{};
  Operation::Type type = Operation::Type::host;
  Serial serial = 0;  ///< 0 until it has an access.
};

struct HostThread {
  Clock clock;
  Segment segment;
  Stream identity{};  ///< Its own timeline, or that of the thread it acts for.
  Path call = 0;      ///< Of the thread that it acts for.

  Clock at_release_fence{};   ///< What its relaxed stores release.
  Clock for_acquire_fence{};  ///< What its relaxed loads have found.
  Address polled = 0;         ///< A volatile read is announced before it is made, so it acquires only later.
  const std::atomic<bool>* runs_checked_code = nullptr;  ///< Set for a host function.
};

/// All of this is about the calling thread. It has a lock of its own, so that the host's mutexes and atomics
/// need not wait for a kernel.
class HostThreads {
 public:
  HostThreads();

  /// Until then there is only one thread to tell of anything, and the hooks need not.
  bool follows_several() const { return follows_several_.load(std::memory_order_relaxed); }
  /// Whether something may yet run that is not ordered after the caller's present access.
  bool has_concurrency() const { return concurrent_ > 0; }
  /// Whether some thread other than the main one may yet act.
  bool has_other_threads();
  bool runs_a_callback();
  /// For a program whose locks the checker cannot see.
  void follow_none() { follows_none_ = true; }

  // --- For the checker, under its lock.
  Clock clock();
  void advance_to(const Clock& clock);
  Stream identity();
  Segment segment();
  void begin_segment(const Operation& operation);
  void end_segment();

  std::shared_ptr<const Caller> caller(Path path);
  static void act_for(const Caller* caller);
  /// 0 unless the thread acts for another.
  Path path_of_caller();
  /// For a thread that acts for the one that asked for the callback.
  void begin_callback(const Operation& callback);
  void end_callback();

  // --- For the hooks. An object is whatever the threads meet at: a mutex, an atomic, a thread's id.
  void release(Address object);
  void acquire(Address object);
  void store_relaxed(Address object);
  void load_relaxed(Address object);
  void poll(Address object);
  void fence(bool acquires, bool releases);

  /// A new thread passes the first's result to the second. If it does not start, its parent passes it to the
  /// third.
  HostThread* prepare_thread();
  void become(HostThread* thread) const;
  void cancel_thread(HostThread* thread);

 private:
  class Turn;

  HostThread& own();
  void catch_up(HostThread& thread);
  Clock& release_clock_of(Address object);
  Stream new_timeline();
  void retire(HostThread* thread);
  static void end_thread(void* thread);

  std::mutex mutex_;
  std::list<HostThread> followed_;
  HostThread* main_;
  HostThread foreign_;
  Clock of_ended_threads_;
  /// Objects may share one, which only hides a race. So nothing grows, and none has to be destroyed.
  std::array<Clock, 4093> release_clocks_;
  std::uint64_t timelines_ = 0;
  pthread_key_t end_of_thread_{};
  /// Followed threads beside the main one, and callers whose work is not done.
  std::atomic<int> concurrent_ = 0;
  std::atomic<bool> follows_several_ = false;
  std::atomic<bool> follows_none_ = false;
};

HostThreads& host_threads();

/// Of the call that asked for the work which the calling thread does.
Path path_of_call();

}  // namespace isogrid::check
