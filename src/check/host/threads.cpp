#include "check/host/threads.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "check/checker.hpp"
#include "check/kernel/threads.hpp"

namespace isogrid::check {
namespace {

/// Null until the thread first needs it.
thread_local HostThread* self = nullptr;
/// What `self` was before the thread began to act for another.
thread_local HostThread* self_when_not_acting = nullptr;
/// What it was before the thread began a callback.
thread_local HostThread* acting_before_callback = nullptr;

thread_local bool holds_the_lock = false;

/// A segment must not span a change of its thread's clock, which it holds a copy of.
void advance(HostThread& thread, const Clock& clock) {
  const Clock before = thread.clock;
  thread.clock.join(clock);
  if (thread.clock != before) thread.segment.serial = 0;
}

}  // namespace

[[gnu::tls_model("initial-exec")]] __thread std::atomic<bool> has_entered_checked_code = false;

/// Holds the lock, unless the thread does already: a signal's handler, or the program's own `operator new`,
/// may come to a hook in the middle of another.
class HostThreads::Turn {
 public:
  explicit Turn(HostThreads& threads) : lock_(threads.mutex_, std::defer_lock) {
    if (!std::exchange(holds_the_lock, true)) lock_.lock();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    if (!lock_) return;
    lock_.unlock();
    holds_the_lock = false;
  }

  bool is_nested() const { return !lock_; }

 private:
  std::unique_lock<std::mutex> lock_;
};

HostThreads& host_threads() {
  static auto* const all = new HostThreads;
  return *all;
}

Path path_of_call() {
  const Path path = host_threads().path_of_caller();
  return path != 0 && current == nullptr ? path : host_path();
}

HostThreads::HostThreads() : main_(&followed_.emplace_back()) {
  for (HostThread* thread : {main_, &foreign_}) thread->identity = thread->segment.timeline = new_timeline();
  pthread_key_create(&end_of_thread_, end_thread);
  const auto unlock = [] { host_threads().mutex_.unlock(); };
  pthread_atfork([] { host_threads().mutex_.lock(); }, unlock, unlock);
}

/// An engine's streams have other high bits.
Stream HostThreads::new_timeline() { return Stream{++timelines_}; }

HostThread& HostThreads::own() {
  if (self == nullptr) self = gettid() == getpid() ? main_ : &foreign_;
  return *self;
}

/// Brings in what the thread may have learned unseen.
void HostThreads::catch_up(HostThread& thread) {
  if (const Address object = std::exchange(thread.polled, 0)) advance(thread, release_clock_of(object));
  advance(thread, foreign_.clock);
  const bool knows_all = &thread == &foreign_ || follows_none_;
  if (knows_all) advance(thread, of_ended_threads_);
  for (const HostThread& other : followed_) {
    // A host function that is not checked may wake any thread.
    const bool is_unseen = other.runs_checked_code != nullptr && !*other.runs_checked_code;
    if (knows_all || is_unseen) advance(thread, other.clock);
  }
}

Clock& HostThreads::release_clock_of(Address object) {
  return release_clocks_[object % release_clocks_.size()];
}

bool HostThreads::has_other_threads() {
  const Turn turn{*this};
  return followed_.size() > 1;
}

bool HostThreads::runs_a_callback() {
  const Turn turn{*this};
  return std::ranges::any_of(followed_,
                             [](const HostThread& thread) { return thread.runs_checked_code != nullptr; });
}

// --- For the checker

Clock HostThreads::clock() {
  const Turn turn{*this};
  catch_up(own());
  return own().clock;
}

void HostThreads::advance_to(const Clock& clock) {
  const Turn turn{*this};
  advance(own(), clock);
}

Stream HostThreads::identity() { return own().identity; }

Segment HostThreads::segment() {
  const Turn turn{*this};
  return own().segment;
}

void HostThreads::begin_segment(const Operation& operation) {
  const Turn turn{*this};
  own().clock.join(operation.after());
  own().segment.serial = operation.first;
}

void HostThreads::end_segment() {
  const Turn turn{*this};
  own().segment.serial = 0;
}

std::shared_ptr<const Caller> HostThreads::caller(Path path) {
  follows_several_ = true;
  ++concurrent_;
  const auto count_out = [this](const Caller* done) {
    --concurrent_;
    delete done;
  };
  std::shared_ptr<const Caller> caller{new Caller{clock(), path, identity()}, count_out};
  end_segment();
  return caller;
}

void HostThreads::act_for(const Caller* caller) {
  if (caller != nullptr) {
    auto* const acting = new HostThread{caller->clock, {}, caller->host_thread, caller->path};
    self_when_not_acting = std::exchange(self, acting);
  } else if (self != nullptr && self->call != 0) {
    delete std::exchange(self, self_when_not_acting);
  }
}

Path HostThreads::path_of_caller() { return own().call; }

void HostThreads::begin_callback(const Operation& callback) {
  const Turn turn{*this};
  has_entered_checked_code = false;
  const HostThread thread{.clock = callback.after(),
                          .segment = {callback.stream, Operation::Type::callback, callback.first},
                          .identity = callback.host_thread,
                          .runs_checked_code = &has_entered_checked_code};
  acting_before_callback = std::exchange(self, &followed_.emplace_back(thread));
}

void HostThreads::end_callback() {
  const Turn turn{*this};
  if (self == nullptr || self->runs_checked_code == nullptr)
    return;  // It began before the checker was loaded.
  if (!has_entered_checked_code) advance(foreign_, self->clock);
  retire(std::exchange(self, acting_before_callback));
}

void HostThreads::retire(HostThread* thread) {
  of_ended_threads_.join(thread->clock);
  followed_.remove_if([&](const HostThread& one) { return &one == thread; });
}

// --- For the hooks

void HostThreads::release(Address object) {
  const Turn turn{*this};
  if (turn.is_nested()) return;
  catch_up(own());
  release_clock_of(object).join(own().clock);
  own().segment.serial = 0;
}

void HostThreads::acquire(Address object) {
  const Turn turn{*this};
  if (!turn.is_nested()) advance(own(), release_clock_of(object));
}

void HostThreads::store_relaxed(Address object) {
  const Turn turn{*this};
  if (!turn.is_nested()) release_clock_of(object).join(own().at_release_fence);
}

void HostThreads::load_relaxed(Address object) {
  const Turn turn{*this};
  if (!turn.is_nested()) own().for_acquire_fence.join(release_clock_of(object));
}

void HostThreads::poll(Address object) {
  const Turn turn{*this};
  if (turn.is_nested()) return;
  if (const Address earlier = std::exchange(own().polled, object)) advance(own(), release_clock_of(earlier));
}

void HostThreads::fence(bool acquires, bool releases) {
  const Turn turn{*this};
  if (turn.is_nested()) return;
  HostThread& thread = own();
  if (acquires) advance(thread, thread.for_acquire_fence);
  if (!releases) return;
  catch_up(thread);
  thread.at_release_fence = thread.clock;
  thread.segment.serial = 0;
}

HostThread* HostThreads::prepare_thread() {
  follows_several_ = true;
  ++concurrent_;
  const Turn turn{*this};
  catch_up(own());
  own().segment.serial = 0;
  const Stream timeline = new_timeline();
  return &followed_.emplace_back(HostThread{own().clock, {timeline}, timeline});
}

void HostThreads::become(HostThread* thread) const {
  self = thread;
  pthread_setspecific(end_of_thread_, thread);
}

void HostThreads::cancel_thread(HostThread* thread) {
  const Turn turn{*this};
  retire(thread);
  --concurrent_;
}

void HostThreads::end_thread(void* thread) {
  HostThreads& threads = host_threads();
  // Other keys' destructors may still call the runtime, so this waits for the next round of them.
  thread_local bool has_waited = false;
  if (!std::exchange(has_waited, true)) {
    pthread_setspecific(threads.end_of_thread_, thread);
    return;
  }
  threads.release(pthread_self());
  checker().forget(self->segment.timeline);
  threads.cancel_thread(std::exchange(self, nullptr));
}

}  // namespace isogrid::check
