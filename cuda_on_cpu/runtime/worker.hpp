#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

namespace isogrid::cc::runtime {

/// Starts a detached thread that takes none of the signals which are sent to the program.
void start_thread(std::function<void()> body);

/// An OS thread for a job that may have to outlast the call which began it. A kernel cannot move from one OS
/// thread to another, since its shared memory is thread-local.
///
/// One thread at a time drives a worker. A job that pauses is a coroutine: it runs only while its driver
/// waits.
class Worker {
 public:
  /// An idle worker, or a new one. Throws std::system_error if no thread can be had.
  static Worker& take();

  void start(std::function<void()> job);

  /// Waits until the job has ended (true) or paused (false).
  bool wait();
  /// For a job that never pauses: waits until it has ended, or has run for so long.
  bool wait_for(std::chrono::milliseconds patience);

  /// Lets a job go on that has paused.
  void resume();

  /// After the job has ended. The worker must not be used again.
  void dismiss();

  /// For the job: returns once it is resumed.
  void pause();

 private:
  enum class State : std::uint8_t { idle, assigned, running, paused, ended, retired };

  void serve();
  void set(State state);
  State await_either(State one, State other);

  std::function<void()> job_;
  std::atomic<State> state_ = State::idle;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace isogrid::cc::runtime
