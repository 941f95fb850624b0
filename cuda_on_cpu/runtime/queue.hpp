#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "engine/ordering.hpp"
#include "runtime/tasks.hpp"
#include "runtime/work.hpp"

namespace isogrid::cc::runtime {

namespace engine = detail::engine;

/// A place in a queue's work. It is reached when all before it is done.
struct Marker {
  Marker() = default;
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  ~Marker() { engine::observer().forget(event); }

  const engine::Event event = engine::new_event();
  TaskRef task;                                ///< It is reached once this is done.
  std::chrono::steady_clock::time_point time;  ///< When it was.
};

using MarkerRef = std::shared_ptr<const Marker>;

/// Work that is done in order: that of a stream, or of a branch of a graph. Work is done at once, within its
/// call, unless it waits or follows work that does. The engine's observer hears what a GPU would have
/// ordered.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  /// Its work goes on.
  ~Queue();

  engine::Stream name() const { return name_; }

  bool is_idle() const { return is_done(last_); }

  void push(Job job);

  /// For `work(name())` that ends by itself.
  template <class Work>
  void push_brief(Work work, const Kernel* kernel = nullptr) {
    if (is_idle()) {
      let_tasks_go_first();
      work(name_);
    } else {
      push({Job::Kind::brief, [work = std::move(work), name = name_](const LetOthersAct&) { work(name); },
            kernel});
    }
  }

  MarkerRef record();

  /// The work that follows waits for the marker.
  void wait(const MarkerRef& marker);

 private:
  /// For what only tells the observer, and so need not let other work go first.
  void push_note(std::function<void()> note, const TaskRef& also_after = nullptr);

  engine::Stream name_ = engine::new_stream();
  TaskRef last_;
};

/// The function is told of any fault so far. Unless `runs_after_a_fault`, a fault keeps it from running.
Work host_function_work(std::function<void(cudaError_t)> function, bool runs_after_a_fault = false);
Work host_function_work(const cudaHostNodeParams& call);

// These make the host wait, which brings out kernels' output and faults.
void wait_for(Queue& queue);
void wait_for(const MarkerRef& marker);
void wait_for_device();

/// Like `wait_for_device`, but takes in work that other host threads add meanwhile, and brings out no fault.
void finish_all_work();

}  // namespace isogrid::cc::runtime
