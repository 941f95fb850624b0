#pragma once

// The driver API is a layer over the runtime. Its contexts share the one device, and own only their memory.

#include <cstdint>

#include "cuda.h"
#include "runtime/calls.hpp"

namespace isogrid::cc::driver_api {

using namespace runtime;

/// What must have happened before a call.
enum class Needs : std::uint8_t { nothing, initialization, context };

/// Runs the body of a call, which takes its own turns and fails as the runtime's calls do.
CUresult driver_call(Needs needs, Body body);

/// The same for a body that needs a turn.
inline CUresult with_device(Needs needs, Body body) {
  return driver_call(needs, [&] { pass(runtime::with_device(body)); });
}

CUcontext primary_context();

/// Within a `driver_call`. Null if the thread has none.
CUcontext current_context();

// NOLINTNEXTLINE(performance-no-int-to-ptr): the driver API's pointers are integers
inline void* pointer_of(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace isogrid::cc::driver_api
