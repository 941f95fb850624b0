#include "runtime/queue.hpp"

#include "launch/launch.hpp"

namespace isogrid::cc::runtime {
namespace {

void finish_waiting() {
  flush_device_output();
  surface_fault();
}

}  // namespace

Queue::~Queue() {
  push_note([name = name_] { engine::observer().forget(name); });
}

void Queue::push(Job job) { last_ = add_task(std::move(job), {last_}); }

void Queue::push_note(std::function<void()> note, const TaskRef& also_after) {
  if (is_idle() && is_done(also_after))
    note();
  else
    last_ = add_task({Job::Kind::brief, [note = std::move(note)](const LetOthersAct&) { note(); }},
                     {last_, also_after});
}

MarkerRef Queue::record() {
  const auto marker = std::make_shared<Marker>();
  push_note([marker, name = name_] {
    engine::observer().on_record(name, marker->event);
    marker->time = std::chrono::steady_clock::now();
  });
  marker->task = last_;
  return marker;
}

void Queue::wait(const MarkerRef& marker) {
  push_note([marker, name = name_] { engine::observer().on_wait(name, marker->event); }, marker->task);
}

Work host_function_work(std::function<void(cudaError_t)> function, bool runs_after_a_fault) {
  return {cudaGraphNodeTypeHost, [function = std::move(function), runs_after_a_fault](Queue& queue) {
            queue.push({Job::Kind::host_function, [=, name = queue.name()](const LetOthersAct&) {
                          const cudaError_t fault = pending_fault();
                          if (fault != cudaSuccess && !runs_after_a_fault) return;
                          flush_device_output();
                          engine::observer().on_callback(name);
                          function(fault);
                          engine::observer().on_callback_end();
                        }});
          }};
}

Work host_function_work(const cudaHostNodeParams& call) {
  require(call.fn != nullptr);
  Work work = host_function_work([call](cudaError_t) { call.fn(call.userData); });
  work.parameters = call;
  return work;
}

void wait_for(Queue& queue) {
  if (!queue.is_idle()) {
    wait_for(queue.record());
    return;
  }
  engine::observer().on_sync(queue.name());
  finish_waiting();
}

void wait_for(const MarkerRef& marker) {
  wait_for_tasks({marker->task});
  engine::observer().on_event_sync(marker->event);
  finish_waiting();
}

void wait_for_device() {
  wait_for_tasks(unfinished_tasks());
  engine::observer().on_device_sync();
  finish_waiting();
}

void finish_all_work() {
  while (!unfinished_tasks().empty()) wait_for_tasks(unfinished_tasks());
  engine::observer().on_device_sync();
  flush_device_output();
}

}  // namespace isogrid::cc::runtime
