#pragma once

// What all calls of the runtime share: one lock, the ways to fail, and tables of handles.

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>

#include "driver_types.h"
#include "isogrid/core/function_ref.hpp"

namespace isogrid::cc::runtime {

using Body = detail::FunctionRef<void()>;

/// Runs the body of a call that needs the device, and gives its answer. Such calls take turns, kernels
/// included, so the runtime's state needs no other lock. After a kernel's fault has come out, all fail.
cudaError_t with_device(Body body);

/// The same for a call that only gives something back. If it has interrupted the runtime it does nothing and
/// succeeds, so that a signal's handler can tidy up and exit.
cudaError_t with_device_to_release(Body body);

/// For a call that touches no state.
cudaError_t answer(Body body);

/// For a call that works after a kernel's fault too.
cudaError_t in_spite_of_faults(Body body);

/// For a call of the driver API or of a library. It does not show in cudaGetLastError, and is no use of the
/// runtime.
cudaError_t answer_aside(Body body);

// Once a program has used the runtime, it needs no cuInit, and the threads that did have a context.
void note_use_of_the_runtime();
bool runtime_has_been_used();
/// Whether the calling thread has used it since it last asked.
bool take_use_of_the_runtime();

/// For what the runtime does of its own accord, which no fault stops.
void in_turn(Body body);

/// Within a turn: lets other host threads make their calls meanwhile.
void out_of_turn(Body body);

/// Whether the caller is a signal's handler that has interrupted a call of the runtime, or a kernel; or a
/// process that was forked in the middle of such work. It cannot have a turn, since that work would have to
/// end first.
bool has_interrupted_the_runtime();

/// For a child process that lacks the threads of work in progress. Its calls then fail, as under CUDA.
void leave_device_to_the_parent();

/// Ends the call with this answer.
[[noreturn]] void refuse(cudaError_t error);

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) refuse(otherwise);
}

/// Ends the call if one that it has made failed.
inline void pass(cudaError_t answer) { require(answer == cudaSuccess, answer); }

inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

/// What a pointer argument points to.
template <class T>
T& at(T* pointer) {
  if (pointer == nullptr) refuse(cudaErrorInvalidValue);
  return *pointer;
}

/// A fault in a kernel stops all later work, but as on a GPU the host learns of it only when it waits.
void note_fault(cudaError_t fault);
cudaError_t pending_fault();
inline bool device_has_faulted() { return pending_fault() != cudaSuccess; }
void surface_fault();

/// Like `with_device`, but runs after a fault too, and then leaves the device unavailable for good. A reset
/// that interrupts the runtime is left to the next call.
cudaError_t reset_with(void (*reset)());

/// The one object of its type. Never destroyed, since static destructors still call the runtime.
template <class T>
T& lasting() {
  static auto* const object = new T;
  return *object;
}

/// Never 0, and never the same twice.
std::uint64_t new_id();

/// The live objects behind one kind of handle.
template <class T, cudaError_t Unknown = cudaErrorInvalidResourceHandle>
class Handles {
 public:
  template <class... Arguments>
  T* add(Arguments&&... arguments) {
    auto owned = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    return objects_.emplace(owned.get(), owned).first->second.get();
  }

  const std::shared_ptr<T>& share(const T* handle) const {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), Unknown);
    return found->second;
  }

  T& operator[](const T* handle) const { return *share(handle); }
  /// The object's destructor may remove others.
  void remove(const T* handle) { require(!objects_.extract(handle).empty(), Unknown); }
  void clear() { objects_.clear(); }

 private:
  std::unordered_map<const T*, std::shared_ptr<T>> objects_;
};

}  // namespace isogrid::cc::runtime
