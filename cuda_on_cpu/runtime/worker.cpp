#include "runtime/worker.hpp"

#include <pthread.h>

#include <csignal>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

namespace isogrid::cc::runtime {
namespace {

constexpr std::size_t most_idle_workers = 4;

/// Most jobs are short and come in a row, and to wake a thread that sleeps takes longer than they do.
constexpr int yields_before_sleep = 100;

/// Only drivers use it, and they take turns.
std::vector<Worker*>& idle_workers() {
  static auto* const idle = [] {
    pthread_atfork(nullptr, nullptr, [] { idle_workers().clear(); });  // A child has none of the threads.
    return new std::vector<Worker*>;
  }();
  return *idle;
}

}  // namespace

void start_thread(std::function<void()> body) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPIPE}) sigdelset(&blocked, own);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const std::unique_ptr<sigset_t, void (*)(sigset_t*)> restore{
      &before, [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); }};
  std::thread{std::move(body)}.detach();
}

Worker& Worker::take() {
  std::vector<Worker*>& idle = idle_workers();
  if (idle.empty()) {
    const auto made = std::make_shared<Worker>();
    start_thread([made] { made->serve(); });
    idle.push_back(made.get());
  }
  Worker& worker = *idle.back();
  idle.pop_back();
  return worker;
}

void Worker::start(std::function<void()> job) {
  job_ = std::move(job);
  set(State::assigned);
}

void Worker::serve() {
  while (await_either(State::assigned, State::retired) == State::assigned) {
    state_ = State::running;
    job_();
    set(State::ended);
  }
  const std::scoped_lock until_dismiss_has_let_go{mutex_};
}

bool Worker::wait() { return await_either(State::ended, State::paused) == State::ended; }

bool Worker::wait_for(std::chrono::milliseconds patience) {
  // The time that the thread takes to get a core does not count.
  while (state_ == State::assigned) std::this_thread::yield();
  const auto has_ended = [&] { return state_ == State::ended; };
  if (patience.count() == 0) return has_ended();
  for (int yields = 0; yields < yields_before_sleep && !has_ended(); ++yields) std::this_thread::yield();
  std::unique_lock lock{mutex_};
  return changed_.wait_for(lock, patience, has_ended);
}

void Worker::resume() { set(State::running); }

void Worker::pause() {
  set(State::paused);
  await_either(State::running, State::running);
}

void Worker::dismiss() {
  job_ = nullptr;
  if (idle_workers().size() < most_idle_workers)
    idle_workers().push_back(this);
  else
    set(State::retired);
}

void Worker::set(State state) {
  const std::scoped_lock lock{mutex_};
  state_ = state;
  changed_.notify_all();
}

Worker::State Worker::await_either(State one, State other) {
  State seen{};
  const auto has_come = [&] { return (seen = state_) == one || seen == other; };
  for (int yields = 0; yields < yields_before_sleep; ++yields) {
    if (has_come()) return seen;
    std::this_thread::yield();
  }
  std::unique_lock lock{mutex_};
  changed_.wait(lock, has_come);
  return seen;
}

}  // namespace isogrid::cc::runtime
