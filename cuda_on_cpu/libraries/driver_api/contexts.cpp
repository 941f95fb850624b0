#include "libraries/driver_api/contexts.hpp"

#include <atomic>
#include <bit>
#include <vector>

#include "launch/thread_owned.hpp"
#include "runtime/allocations.hpp"
#include "runtime/streams.hpp"

struct CUctx_st {
  explicit CUctx_st(unsigned own_flags = 0) : flags(own_flags) {}

  unsigned flags;
  std::uint64_t id = isogrid::cc::runtime::new_id();
  std::atomic<bool> is_destroyed = false;
};

namespace isogrid::cc::driver_api {
namespace {

struct Contexts {
  Handles<CUctx_st, cudaErrorDeviceUninitialized> all;
  std::shared_ptr<CUctx_st> primary = all.share(all.add());
  int primary_users = 0;
};

Contexts& contexts() { return lasting<Contexts>(); }

/// A context that is destroyed stays on the stacks of other threads, whose calls then fail.
using Stack = std::vector<std::shared_ptr<CUctx_st>>;

Stack& stack() { return thread_owned<Stack>(); }

std::atomic<bool> is_initialized = false;

/// The runtime has some codes that the driver API lacks.
CUresult result_of(cudaError_t error) {
  if (error == cudaErrorInvalidDeviceFunction) return CUDA_ERROR_INVALID_HANDLE;
  if (error > cudaErrorProfilerAlreadyStopped && error < cudaErrorStubLibrary)
    return CUDA_ERROR_INVALID_VALUE;
  return static_cast<CUresult>(error);
}

void require_context() {
  require(!stack().empty(), cudaErrorDeviceUninitialized);
  require(!stack().back()->is_destroyed, cudaErrorContextIsDestroyed);
}

/// Null stands for the current one.
CUctx_st& context_or_current(CUcontext handle) {
  if (handle != nullptr) return contexts().all[handle];
  require_context();
  return *stack().back();
}

unsigned checked_flags(unsigned flags) {
  require(flags <= CU_CTX_FLAGS_MASK && std::popcount(flags & CU_CTX_SCHED_MASK) <= 1);
  return flags;
}

CUresult with_primary(CUdevice device, Body body) {
  return with_device(Needs::initialization, [&] {
    require_device(device);
    body();
  });
}

}  // namespace

CUresult driver_call(Needs needs, Body body) {
  if (take_use_of_the_runtime() && stack().empty()) stack().push_back(contexts().primary);
  return result_of(answer_aside([&] {
    require(needs == Needs::nothing || is_initialized || runtime_has_been_used(),
            cudaErrorInitializationError);
    if (needs == Needs::context) require_context();
    body();
  }));
}

CUcontext primary_context() { return contexts().primary.get(); }

CUcontext current_context() { return stack().empty() ? nullptr : stack().back().get(); }

}  // namespace isogrid::cc::driver_api

using namespace isogrid::cc::driver_api;

CUresult cuInit(unsigned flags) {
  return driver_call(Needs::nothing, [&] {
    require(flags == 0);
    is_initialized = true;
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return with_primary(device, [&] {
    at(context) = primary_context();
    ++contexts().primary_users;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return with_primary(device, [&] {
    require(contexts().primary_users > 0 || runtime_has_been_used(), cudaErrorDeviceUninitialized);
    if (contexts().primary_users > 0) --contexts().primary_users;
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return driver_call(Needs::initialization, [&] {
    require_device(device);
    pass(cudaDeviceReset());
  });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return with_primary(device, [&] { primary_context()->flags = checked_flags(flags); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return with_primary(device, [&] {
    at(flags) = primary_context()->flags;
    at(is_active) = contexts().primary_users > 0 || runtime_has_been_used() ? 1 : 0;
  });
}

CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned flags, CUdevice device) {
  return with_device(Needs::initialization, [&] {
    require_device(device);
    require(context != nullptr);
    require(
        parameters == nullptr || (parameters->numExecAffinityParams == 0 && parameters->cigParams == nullptr),
        cudaErrorNotSupported);
    *context = contexts().all.add(checked_flags(flags));
    stack().push_back(contexts().all.share(*context));
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return driver_call(Needs::initialization, [&] {
    require(context != nullptr);
    pass(in_spite_of_faults([&] {
      const std::shared_ptr<CUctx_st> destroyed = contexts().all.share(context);
      require(context != primary_context(), cudaErrorDeviceUninitialized);
      contexts().all.remove(context);
      destroyed->is_destroyed = true;
      if (current_context() == context) stack().pop_back();
      finish_all_work();
      release_all_of(context);
    }));
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driver_call(Needs::initialization, [&] {
    require(context != nullptr);
    pass(in_spite_of_faults([&] { stack().push_back(contexts().all.share(context)); }));
  });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return driver_call(Needs::initialization, [&] {
    if (context) *context = current_context();
    require(!stack().empty(), cudaErrorDeviceUninitialized);
    stack().pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver_call(Needs::initialization, [&] {
    std::shared_ptr<CUctx_st> next;
    if (context != nullptr) pass(in_spite_of_faults([&] { next = contexts().all.share(context); }));
    if (!stack().empty()) stack().pop_back();
    if (next) stack().push_back(next);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver_call(Needs::initialization, [&] { at(context) = current_context(); });
}

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return with_device(Needs::initialization, [&] {
    context_or_current(context);
    at(device) = 0;
  });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return with_device(Needs::context, [&] { at(flags) = current_context()->flags; });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return with_device(Needs::context, [&] { current_context()->flags = checked_flags(flags); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return with_device(Needs::initialization, [&] { at(id) = context_or_current(context).id; });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  constexpr unsigned last_change_of_contexts = 3020;
  return with_device(Needs::initialization, [&] {
    context_or_current(context);
    at(version) = last_change_of_contexts;
  });
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return driver_call(Needs::initialization, [&] {
    pass(with_device([&] { context_or_current(context); }));
    pass(cudaDeviceSynchronize());
  });
}

CUresult cuCtxEnablePeerAccess(CUcontext, unsigned flags) {
  return driver_call(Needs::context, [&] { pass(cudaDeviceEnablePeerAccess(0, flags)); });
}

CUresult cuCtxDisablePeerAccess(CUcontext) {
  return driver_call(Needs::context, [] { pass(cudaDeviceDisablePeerAccess(0)); });
}

// A stream serves every context, so it is said to be of the caller's.
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return with_device(Needs::initialization, [&] {
    stream_at(stream);
    at(context) = current_context() != nullptr ? current_context() : primary_context();
  });
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green) {
  if (green) *green = nullptr;
  return cuStreamGetCtx(stream, context);
}
