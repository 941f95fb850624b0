#include "runtime/calls.hpp"

#include <pthread.h>

#include <atomic>
#include <mutex>
#include <new>
#include <system_error>

#include "engine/signal_frames.hpp"
#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc::runtime {

namespace {

struct Refusal {
  cudaError_t error;
};

thread_local cudaError_t last_error = cudaSuccess;
thread_local std::atomic<bool> is_in_a_call = false;
std::mutex turn;

thread_local bool is_aside = false, has_used_the_runtime = false;
std::atomic<bool> any_has_used_the_runtime = false;

std::atomic<cudaError_t> kernel_fault = cudaSuccess;
bool fault_has_surfaced = false;
std::atomic<void (*)()> postponed_reset = nullptr;
bool is_left_to_the_parent = false;

[[gnu::constructor]] void watch_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    if (!is_in_a_call && !std::unique_lock{turn, std::try_to_lock}) leave_device_to_the_parent();
  });
}

/// As `has_interrupted_the_runtime`, but fails a kernel that has made the call itself.
bool must_not_wait_for_a_turn() {
  if (on_device() && !detail::engine::in_signal_handler())
    fail_kernel(Fault::launch_failure, "isogrid-cc does not support calls of the CUDA runtime from a kernel",
                Site::here());
  return has_interrupted_the_runtime();
}

void carry_out(void (*reset)()) {
  reset();
  fault_has_surfaced = device_has_faulted();
  if (fault_has_surfaced) kernel_fault = cudaErrorDevicesUnavailable;
}

}  // namespace

cudaError_t answer(Body body) {
  try {
    body();
    return cudaSuccess;
  } catch (const Refusal& refusal) {
    return refusal.error == cudaErrorNotReady ? refusal.error : last_error = refusal.error;
  } catch (const std::bad_alloc&) {
    return last_error = cudaErrorMemoryAllocation;
  } catch (const std::system_error&) {
    return last_error = cudaErrorOperatingSystem;
  }
}

cudaError_t answer_aside(Body body) {
  const cudaError_t earlier = last_error;
  const bool was_aside = std::exchange(is_aside, true);
  const cudaError_t error = answer(body);
  is_aside = was_aside;
  last_error = earlier;
  return error;
}

void note_use_of_the_runtime() {
  if (!is_aside && !std::exchange(has_used_the_runtime, true)) any_has_used_the_runtime = true;
}

bool runtime_has_been_used() { return any_has_used_the_runtime; }

bool take_use_of_the_runtime() { return std::exchange(has_used_the_runtime, false); }

void in_turn(Body body) {
  const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> mark{
      &is_in_a_call, [](std::atomic<bool>* flag) { flag->store(false, std::memory_order_relaxed); }};
  mark->store(true, std::memory_order_relaxed);
  const std::scoped_lock lock{turn};
  body();
}

void out_of_turn(Body body) {
  turn.unlock();
  const std::unique_ptr<std::mutex, decltype([](std::mutex* mutex) { mutex->lock(); })> back_in_turn{&turn};
  body();
}

bool has_interrupted_the_runtime() {
  return is_in_a_call.load(std::memory_order_relaxed) || on_device() || is_left_to_the_parent;
}

void leave_device_to_the_parent() { is_left_to_the_parent = true; }

cudaError_t in_spite_of_faults(Body body) {
  if (must_not_wait_for_a_turn())
    return last_error = is_left_to_the_parent ? cudaErrorInitializationError : cudaErrorNotPermitted;
  note_use_of_the_runtime();
  return answer([&] { in_turn(body); });
}

cudaError_t with_device(Body body) {
  return in_spite_of_faults([&] {
    if (postponed_reset != nullptr) carry_out(postponed_reset.exchange(nullptr));
    require(!fault_has_surfaced, kernel_fault);
    body();
  });
}

cudaError_t with_device_to_release(Body body) {
  return must_not_wait_for_a_turn() ? cudaSuccess : with_device(body);
}

cudaError_t reset_with(void (*reset)()) {
  if (!must_not_wait_for_a_turn()) return answer([&] { in_turn([&] { carry_out(reset); }); });
  postponed_reset = reset;
  return cudaSuccess;
}

void refuse(cudaError_t error) { throw Refusal{error}; }

std::uint64_t new_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

void note_fault(cudaError_t fault) {
  if (fault != cudaSuccess && !device_has_faulted()) kernel_fault = fault;
}

cudaError_t pending_fault() { return kernel_fault; }

void surface_fault() {
  fault_has_surfaced = device_has_faulted();
  require(!fault_has_surfaced, kernel_fault);
}

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define ISOGRID_CC_ERROR(name, code, text) \
  case name: return #name;
#include "isogrid_cc/runtime/error_codes.inc"
#undef ISOGRID_CC_ERROR
  }
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
#define ISOGRID_CC_ERROR(name, code, text) \
  case name: return text;
#include "isogrid_cc/runtime/error_codes.inc"
#undef ISOGRID_CC_ERROR
  }
  return "unrecognized error code";
}
