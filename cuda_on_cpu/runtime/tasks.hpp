#pragma once

// Work that cannot end within the call that asks for it: a kernel that spins until the host or another stream
// acts, a host function that blocks, and all that must follow one of these.
//
// Tasks run only in a turn, one at a time and in the order of their calls, so a run repeats. They get on
// whenever the host waits or asks for one, and otherwise in the turns of a background thread.

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "isogrid_cc/language/records.hpp"
#include "runtime/calls.hpp"

namespace isogrid::cc::runtime {

/// As in the engine's `StallPolicy`.
using LetOthersAct = std::function<bool(bool)>;

struct Job {
  enum class Kind : std::uint8_t {
    brief,           ///< Ends by itself, so any thread may run it.
    waiting_kernel,  ///< Pauses whenever it stalls.
    host_function,   ///< Runs beside all else, once it has taken too long.
  };

  Kind kind;
  std::function<void(const LetOthersAct&)> run;
  const Kernel* kernel = nullptr;
};

struct Task;
using TaskRef = std::shared_ptr<Task>;

/// True for null.
bool is_done(const TaskRef& task);

/// The job runs after these tasks. If they are done, it gets as far as it can before this returns.
TaskRef add_task(Job job, std::vector<TaskRef> after);

/// Call it before doing work that is no task. Where runs must repeat, it lets the tasks that the host has
/// released go first, whether or not the background thread has come to them.
void let_tasks_go_first();

/// Lets every task get as far as it can without waiting.
void advance_tasks();

/// Other host threads have turns meanwhile.
void wait_for_tasks(const std::vector<TaskRef>& tasks);

std::vector<TaskRef> unfinished_tasks();

/// Does this once all the work so far is done.
void after_all_work(std::function<void()> action);

/// For a kernel whose code is about to be unloaded. Takes a turn, if it has to wait.
void wait_for_launches_of(const Kernel& kernel);

}  // namespace isogrid::cc::runtime
