#include "runtime/tasks.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <system_error>

#include "engine/ordering.hpp"
#include "launch/faults.hpp"
#include "launch/launch.hpp"
#include "launch/mode.hpp"
#include "runtime/worker.hpp"

namespace isogrid::cc::runtime {

namespace engine = detail::engine;

struct Task {
  Job job;
  std::vector<TaskRef> after;
  std::shared_ptr<const engine::Caller> caller;
  Worker* worker = nullptr;  ///< Null until it starts, and for a brief job.
  int stalls_left = 0;       ///< Before its kernel pauses.
  std::optional<std::chrono::steady_clock::time_point> end_of_turn{};  ///< It pauses then at the latest.
  bool is_awaited = false;                                             ///< By a host thread.
  bool is_done = false;
};

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Kind = Job::Kind;

// How often a kernel may stall before it pauses. One whose threads only take turns among themselves should
// mostly end within its launch, and should lose little time once the host waits for it alone.
constexpr int stalls_in_a_launch = 16, stalls_in_a_wait = 64;

constexpr auto patience_with_host_functions = 10ms;
constexpr std::chrono::nanoseconds rest_between_turns = 100us;

/// The other host threads wait for so long at most while one of them lets a kernel stall again and again.
constexpr auto longest_turn_of_a_wait = 10ms;

/// A program that ends leaves its work behind once that has made no progress for so long.
constexpr auto patience_at_exit = 2s;

/// Where runs must repeat, the background thread acts only once the host has left the tasks alone for so
/// long.
constexpr auto quiet_before_background = 20ms;

struct Tasks {
  std::vector<TaskRef> unfinished;  ///< In the order of their calls, so each comes after those it waits for.
  std::atomic<bool> any_unfinished = false;
  Clock::time_point last_advance_by_host{};
  std::uint64_t progress = 0;  ///< Counts the tasks that end, and the stalls of kernels whose threads do.
  bool has_background_thread = false;
  std::atomic<bool> is_exiting = false;
};

Tasks& tasks() { return lasting<Tasks>(); }

thread_local bool runs_host_function = false;

/// A signal cuts it short. To sleep on would never end while signals come faster than the timer's slack.
void rest() {
  const timespec span{0, rest_between_turns.count()};
  nanosleep(&span, nullptr);
}

void run_for_caller(const Task& task, const LetOthersAct& let_others_act) {
  engine::observer().act_for(task.caller.get());
  task.job.run(let_others_act);
  engine::observer().act_for(nullptr);
}

/// Runs on the task's worker, or on one of the threads that help it with a kernel.
bool pause_if_due(Task& task, bool has_progressed) {
  if (has_progressed) ++tasks().progress;
  if (--task.stalls_left == 0 || (task.end_of_turn && Clock::now() >= *task.end_of_turn))
    task.worker->pause();
  if (device_has_faulted()) throw KernelFault{Fault::none, ""};  // A fault ends all that runs on a GPU.
  return task.is_awaited;
}

/// Returns whether the job has ended.
bool start(Task& task) {
  if (task.job.kind == Kind::brief) {
    run_for_caller(task, nullptr);
    return true;
  }
  task.stalls_left = stalls_in_a_launch;
  try {
    task.worker = &Worker::take();
  } catch (const std::system_error& failure) {
    std::fprintf(stderr, "isogrid: cannot start a thread for a stream's work: %s\n", failure.what());
    note_fault(cudaErrorOperatingSystem);
    return true;
  }
  task.worker->start([&task] {
    runs_host_function = task.job.kind == Kind::host_function;
    run_for_caller(task, [&task](bool has_progressed) { return pause_if_due(task, has_progressed); });
  });
  return task.job.kind == Kind::host_function ? task.worker->wait_for(patience_with_host_functions)
                                              : task.worker->wait();
}

/// Returns whether the job has ended.
bool go_on_with(Task& task) {
  if (task.job.kind == Kind::host_function) return task.worker->wait_for(0ms);
  const auto runs_beside = [&](const TaskRef& other) {
    return other.get() != &task && other->worker != nullptr && !other->is_done;
  };
  const bool is_awaited_alone = task.is_awaited && std::ranges::none_of(tasks().unfinished, runs_beside);
  task.stalls_left = is_awaited_alone ? stalls_in_a_wait : 1;
  task.end_of_turn = Clock::now() + longest_turn_of_a_wait;
  task.worker->resume();
  return task.worker->wait();
}

void advance(Task& task) {
  if (!std::ranges::all_of(task.after, is_done)) return;
  if (!(task.worker == nullptr ? start(task) : go_on_with(task))) return;
  if (task.worker != nullptr) task.worker->dismiss();
  ++tasks().progress;
  task.is_done = true;
  task.after.clear();
  task.caller = nullptr;
  task.job = {};
}

void advance_all() {
  std::vector<TaskRef>& unfinished = tasks().unfinished;
  for (const TaskRef& task : unfinished) advance(*task);
  std::erase_if(unfinished, is_done);
  tasks().any_unfinished = !unfinished.empty();
}

/// For a host that waits by other means than the runtime, such as a flag in pinned memory.
void advance_in_background() {
  for (bool goes_on = true; goes_on;) {
    rest();
    in_turn([&] {
      const auto quiet = Clock::now() - tasks().last_advance_by_host;
      if (mode().every_core || quiet >= quiet_before_background) advance_all();
      goes_on = tasks().has_background_thread = !tasks().unfinished.empty();
    });
  }
}

void tell_of_work_left(const Task& first) {
  const Kernel* const kernel = first.job.kernel;
  std::fprintf(stderr, "isogrid: %s%s still runs as the program ends, so any work behind it does not\n",
               kernel != nullptr ? "kernel " : "a host function", kernel != nullptr ? kernel->name : "");
}

/// Queued work runs, so that its faults come out. But as on a GPU, a program may end while its kernels wait.
void finish_tasks_at_exit() {
  tasks().is_exiting = true;
  if (!tasks().any_unfinished || has_interrupted_the_runtime() || runs_host_function) return;
  in_turn([] {
    std::vector<TaskRef> left = unfinished_tasks();
    std::uint64_t progress = tasks().progress;
    for (auto deadline = Clock::now() + patience_at_exit; !left.empty();) {
      advance_tasks();
      std::erase_if(left, is_done);
      if (std::exchange(progress, tasks().progress) != tasks().progress)
        deadline = Clock::now() + patience_at_exit;
      if (Clock::now() >= deadline) break;
      out_of_turn([] { rest(); });
    }
    if (!left.empty()) tell_of_work_left(*left.front());
  });
  flush_device_output();
}

/// A child process has none of the threads.
void leave_tasks_to_the_parent() {
  tasks().has_background_thread = false;
  if (tasks().any_unfinished) leave_device_to_the_parent();
}

void keep_unfinished(const TaskRef& task) {
  [[maybe_unused]] static const int at_exit = std::atexit(finish_tasks_at_exit);
  [[maybe_unused]] static const int at_fork = pthread_atfork(nullptr, nullptr, leave_tasks_to_the_parent);
  tasks().unfinished.push_back(task);
  tasks().any_unfinished = true;
  if (tasks().has_background_thread) return;
  tasks().last_advance_by_host = Clock::now();
  start_thread(advance_in_background);
  tasks().has_background_thread = true;
}

/// With all that they wait for.
void mark_as_awaited(std::vector<TaskRef> left) {
  while (!left.empty()) {
    const TaskRef task = std::move(left.back());
    left.pop_back();
    if (!is_done(task) && !std::exchange(task->is_awaited, true))
      left.insert(left.end(), task->after.begin(), task->after.end());
  }
}

}  // namespace

bool is_done(const TaskRef& task) { return task == nullptr || task->is_done; }

TaskRef add_task(Job job, std::vector<TaskRef> after) {
  TaskRef task = std::make_shared<Task>(Task{std::move(job), std::move(after), engine::observer().caller()});
  if (std::ranges::all_of(task->after, is_done)) {
    let_tasks_go_first();
    advance(*task);
  }
  if (!task->is_done) keep_unfinished(task);
  return task;
}

void let_tasks_go_first() {
  if (!tasks().unfinished.empty() && !mode().every_core) advance_tasks();
}

void advance_tasks() {
  if (tasks().unfinished.empty()) return;
  advance_all();
  tasks().last_advance_by_host = Clock::now();
}

void wait_for_tasks(const std::vector<TaskRef>& tasks) {
  if (std::ranges::all_of(tasks, is_done)) return;
  require(!runs_host_function, cudaErrorNotPermitted);  // It might wait for itself.
  mark_as_awaited(tasks);
  for (advance_tasks(); !std::ranges::all_of(tasks, is_done); advance_tasks()) out_of_turn([] { rest(); });
}

std::vector<TaskRef> unfinished_tasks() { return tasks().unfinished; }

void after_all_work(std::function<void()> action) {
  if (tasks().unfinished.empty())
    action();
  else
    add_task({Kind::brief, [action = std::move(action)](const LetOthersAct&) { action(); }},
             unfinished_tasks());
}

void wait_for_launches_of(const Kernel& kernel) {
  if (!tasks().any_unfinished || tasks().is_exiting || runs_host_function) return;
  in_turn([&] {
    std::vector<TaskRef> launches = unfinished_tasks();
    std::erase_if(launches, [&](const TaskRef& task) { return task->job.kernel != &kernel; });
    wait_for_tasks(launches);
  });
}

}  // namespace isogrid::cc::runtime
