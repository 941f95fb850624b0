#include "cuda/context.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "cuda/driver.hpp"
#include "cuda/errors.hpp"

namespace isogrid::detail {

namespace {

Context living(CUcontext handle, int device) {
  Context context{handle, 0, device};
  check(driver().cuCtxGetId(handle, &context.id), "Cuda");
  return context;
}

}  // namespace

Context Context::primary(int device) {
  static std::mutex mutex;
  static auto& retained = *new std::map<int, Context>;
  const std::scoped_lock lock{mutex};
  if (const auto found = retained.find(device); found != retained.end() && found->second.alive())
    return found->second;
  CUcontext handle = nullptr;
  check(driver().cuDevicePrimaryCtxRetain(&handle, device), "Cuda");
  return retained[device] = living(handle, device);
}

Context Context::current() {
  Context context{nullptr, 0, current_device()};
  check(driver().cuCtxGetCurrent(&context.handle), "Cuda");
  if (context.handle != nullptr)
    if (const std::optional<Context> usable = context.present_life()) return *usable;
  // Any call of the runtime would leave it current, and `cudaDeviceReset` resets only what is.
  context = primary(context.device);
  check(driver().cuCtxSetCurrent(context.handle), "Cuda");
  return context;
}

Context Context::of(CUstream stream) {
  Context context{};
  check(driver().cuStreamGetCtx(stream, &context.handle), "Cuda");
  const ContextScope scope{context};
  return living(context.handle, current_device());
}

std::optional<Context> Context::present_life() const noexcept {
  Context now = *this;
  return driver().cuCtxGetId(handle, &now.id) == CUDA_SUCCESS ? std::optional{now} : std::nullopt;
}

bool Context::alive() const noexcept {
  const std::optional<Context> now = present_life();
  return now && now->id == id;
}

int current_device() {
  CUdevice device = 0;
  return driver().cuCtxGetDevice(&device) == CUDA_SUCCESS ? device : 0;
}

ContextScope::ContextScope(const Context& context) {
  check(driver().cuCtxPushCurrent(context.handle), "Cuda");
  driver().cuThreadExchangeStreamCaptureMode(&callers_mode_);
}

ContextScope::~ContextScope() {
  driver().cuThreadExchangeStreamCaptureMode(&callers_mode_);
  CUcontext ours = nullptr;
  driver().cuCtxPopCurrent(&ours);
}

bool Stream::capturing() const {
  CUstreamCaptureStatus status{};
  check(driver().cuStreamIsCapturing(handle, &status), "Cuda");
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

std::uint64_t Stream::id() const {
  unsigned long long id = 0;
  check(driver().cuStreamGetId(handle, &id), "Cuda");
  return id;
}

void Stream::keep_with_graph(std::shared_ptr<void> held) const {
  CUstreamCaptureStatus status{};
  CUgraph graph = nullptr;
  check(driver().cuStreamGetCaptureInfo(handle, &status, nullptr, &graph, nullptr, nullptr), "capture");
  if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) check(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "capture");

  using Holder = std::shared_ptr<void>;
  const CUhostFn drop = [](void* holder) { delete static_cast<Holder*>(holder); };
  auto* const holder = new Holder{std::move(held)};
  CUuserObject object = nullptr;
  const CUresult created =
      driver().cuUserObjectCreate(&object, holder, drop, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  if (created != CUDA_SUCCESS) drop(holder);
  check(created, "capture");
  const CUresult retained = driver().cuGraphRetainUserObject(graph, object, 1, 0);
  driver().cuUserObjectRelease(object, 1);
  check(retained, "capture");
}

}  // namespace isogrid::detail
