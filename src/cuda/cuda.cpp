#include "isogrid/executors/cuda.hpp"

#include <cuda_runtime_api.h>

#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>

#include "core/text.hpp"
#include "cuda/errors.hpp"
#include "cuda/fill.hpp"
#include "memory/host_memory.hpp"
#include "memory/workspace.hpp"

namespace isogrid {

namespace detail {

namespace {

int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "Cuda");
  return device;
}

int usable_device() {
  if (const std::string reason = why_no_gpu(); !reason.empty())
    throw DeviceError{text("Cuda: no usable GPU: ", reason)};
  return current_device();
}

class CudaMarker final : public Marker {
 public:
  explicit CudaMarker(Timing timing) {
    check_cuda(
        cudaEventCreateWithFlags(&event_, timing == Timing::on ? cudaEventDefault : cudaEventDisableTiming),
        "record");
  }

  ~CudaMarker() override { cudaEventDestroy(event_); }

  cudaEvent_t event() const { return event_; }

  void sync() const override { check_cuda(cudaEventSynchronize(event_), "Event::sync"); }

  bool ready() const override {
    const cudaError_t status = cudaEventQuery(event_);
    if (status == cudaErrorNotReady) return false;
    check_cuda(status, "Event::ready");
    return true;
  }

  double seconds_since(const Marker& start) const override {
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, static_cast<const CudaMarker&>(start).event_, event_),
               "seconds_since");
    return milliseconds / 1e3;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

/// The library's own pool keeps a little memory across syncs, so that staging and scratch allocate only once.
cudaMemPool_t pool_of(int device) {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::scoped_lock lock{mutex};
  cudaMemPool_t& pool = pools[device];
  if (pool == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    check_cuda(cudaMemPoolCreate(&pool, &properties), "Buffer");
    std::uint64_t kept_bytes = std::uint64_t{64} << 20;
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes), "Buffer");
  }
  return pool;
}

/// A caller's stream may be destroyed before the executor is, and may get a new executor for each call. So
/// its workspace stays for as long as the program runs.
std::shared_ptr<Workspace> workspace_of(int device, cudaStream_t stream) {
  static std::mutex mutex;
  static std::map<std::tuple<int, cudaStream_t, std::thread::id>, std::shared_ptr<Workspace>> workspaces;
  const std::thread::id thread =
      stream == cudaStreamPerThread ? std::this_thread::get_id() : std::thread::id{};
  const std::scoped_lock lock{mutex};
  std::shared_ptr<Workspace>& workspace = workspaces[{device, stream, thread}];
  if (!workspace) workspace = std::make_shared<Workspace>();
  return workspace;
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::optional<cudaStream_t> callers_stream)
      : device_{usable_device()}, owns_stream_{!callers_stream}, stream_{callers_stream.value_or(nullptr)} {
    if (owns_stream_) check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "Cuda");
    workspace = owns_stream_ ? std::make_shared<Workspace>() : workspace_of(device_, stream_);
  }

  ~CudaBackend() override {
    if (!owns_stream_) return;
    workspace->release(*this);
    cudaStreamDestroy(stream_);
  }

  std::string_view name() const override { return "cuda"; }
  Space space() const override { return Space::device; }
  int device() const override { return device_; }
  cudaStream_t stream() const { return stream_; }

  void* allocate(std::size_t bytes, Space space) override {
    if (space == Space::host) return allocate_host(bytes);
    const DeviceScope scope{device_};
    void* memory = nullptr;
    const cudaError_t status = allocate_on_gpu(memory, bytes, space);
    if (status == cudaErrorMemoryAllocation) {
      forget_last_error();
      std::size_t free = 0, total = 0;
      check_cuda(cudaMemGetInfo(&free, &total), "Buffer");
      throw OutOfMemory{text("Buffer: GPU ", device_, " cannot give ", bytes, " bytes of ", to_string(space),
                             " memory; ", free, " of its ", total,
                             " are free; use smaller extents or free other buffers")};
    }
    check_cuda(status, "Buffer");
    return memory;
  }

  /// A failure here is a fault of earlier work, which the next sync reports.
  void release(void* memory, Space space) noexcept override {
    if (space != Space::device) cudaStreamSynchronize(stream_);
    switch (space) {
      case Space::device: cudaFreeAsync(memory, stream_); break;
      case Space::host: release_host(memory); break;
      case Space::pinned: cudaFreeHost(memory); break;
      case Space::managed: cudaFree(memory); break;
    }
  }

  void copy(const Rows& from, const Rows& to) override {
    const DeviceScope scope{device_};
    const auto bytes = static_cast<std::size_t>(to.bytes);
    constexpr Index longest_pitch = std::numeric_limits<int>::max();  // cudaDeviceProp::memPitch
    if (to.count > 1 && from.pitch <= longest_pitch && to.pitch <= longest_pitch) {
      check_cuda(cudaMemcpy2DAsync(to.data, static_cast<std::size_t>(to.pitch), from.data,
                                   static_cast<std::size_t>(from.pitch), bytes,
                                   static_cast<std::size_t>(to.count), cudaMemcpyDefault, stream_),
                 "copy");
      return;
    }
    for (Index row = 0; row < to.count; ++row)
      check_cuda(cudaMemcpyAsync(to.data + row * to.pitch, from.data + row * from.pitch, bytes,
                                 cudaMemcpyDefault, stream_),
                 "copy");
  }

  void fill(const Rows& to, std::span<const std::byte> element) override {
    const DeviceScope scope{device_};
    fill_device(stream_, to, element);
  }

  void sync() override {
    const DeviceScope scope{device_};
    check_cuda(cudaStreamSynchronize(stream_), "sync");
  }

  bool capturing() const override {
    cudaStreamCaptureStatus status{};
    check_cuda(cudaStreamIsCapturing(stream_, &status), "Cuda");
    return status != cudaStreamCaptureStatusNone;
  }

  Space space_of(const void* address) const override {
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, address), "Cuda");
    switch (attributes.type) {
      case cudaMemoryTypeDevice: return Space::device;
      case cudaMemoryTypeHost: return Space::pinned;
      case cudaMemoryTypeManaged: return Space::managed;
      default: return Space::host;
    }
  }

  std::shared_ptr<Marker> record(Timing timing) override {
    const DeviceScope scope{device_};
    auto marker = std::make_shared<CudaMarker>(timing);
    check_cuda(cudaEventRecord(marker->event(), stream_), "record");
    return marker;
  }

  void wait(const Marker& marker) override {
    const DeviceScope scope{device_};
    if (const auto* on_gpu = dynamic_cast<const CudaMarker*>(&marker))
      check_cuda(cudaStreamWaitEvent(stream_, on_gpu->event()), "wait");
    else
      marker.sync();
  }

 private:
  cudaError_t allocate_on_gpu(void*& memory, std::size_t bytes, Space space) const {
    if (space == Space::pinned) return cudaHostAlloc(&memory, bytes, cudaHostAllocPortable);
    if (space == Space::managed) return cudaMallocManaged(&memory, bytes);
    return cudaMallocFromPoolAsync(&memory, bytes, pool_of(device_), stream_);
  }

  int device_;
  bool owns_stream_;
  cudaStream_t stream_;
};

const CudaBackend& state_of(const Cuda& exec) { return static_cast<const CudaBackend&>(backend_of(exec)); }

}  // namespace

DeviceScope::DeviceScope(int device) : device_{device}, previous_{current_device()} {
  if (previous_ != device_) check_cuda(cudaSetDevice(device_), "Cuda");
}

DeviceScope::~DeviceScope() {
  if (previous_ != device_) cudaSetDevice(previous_);
}

}  // namespace detail

Cuda::Cuda() : Executor{std::make_shared<detail::CudaBackend>(std::nullopt)} {}

Cuda::Cuda(CUstream_st* stream) : Executor{std::make_shared<detail::CudaBackend>(stream)} {}

bool Cuda::available() { return detail::why_no_gpu().empty(); }

CUstream_st* Cuda::stream() const { return detail::state_of(*this).stream(); }

int Cuda::device() const { return detail::state_of(*this).device(); }

}  // namespace isogrid
