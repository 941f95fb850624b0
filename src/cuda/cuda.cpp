#include "isogrid/executors/cuda.hpp"

#include <cuda_runtime_api.h>

#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <optional>

#include "core/text.hpp"
#include "cuda/fill.hpp"
#include "memory/host_memory.hpp"

namespace isogrid {

namespace detail {

namespace {

/// The runtime also remembers each failure for cudaGetLastError. One that we report must not show up there,
/// as if the caller's next launch had caused it.
void forget_last_error() { static_cast<void>(cudaGetLastError()); }

int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "Cuda: no usable GPU");
  return device;
}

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

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::optional<cudaStream_t> callers_stream)
      : device_{current_device()}, owns_stream_{!callers_stream}, stream_{callers_stream.value_or(nullptr)} {
    if (owns_stream_) check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "Cuda");
  }

  ~CudaBackend() override {
    if (owns_stream_) cudaStreamDestroy(stream_);
  }

  std::string_view name() const override { return "cuda"; }
  Space space() const override { return Space::device; }
  int device() const { return device_; }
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
                             " memory; ", free, " of its ", total, " are free")};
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

void check_cuda(int status, std::string_view call) {
  const auto error = static_cast<cudaError_t>(status);
  if (error == cudaSuccess) return;
  forget_last_error();
  throw DeviceError{text(call, ": ", cudaGetErrorString(error), " (", cudaGetErrorName(error), ")")};
}

DeviceScope::DeviceScope(int device) : device_{device}, previous_{current_device()} {
  if (previous_ != device_) check_cuda(cudaSetDevice(device_), "Cuda");
}

DeviceScope::~DeviceScope() {
  if (previous_ != device_) cudaSetDevice(previous_);
}

}  // namespace detail

Cuda::Cuda() : Executor{std::make_shared<detail::CudaBackend>(std::nullopt)} {}

Cuda::Cuda(CUstream_st* stream) : Executor{std::make_shared<detail::CudaBackend>(stream)} {}

bool Cuda::available() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) == cudaSuccess) return devices > 0;
  detail::forget_last_error();
  return false;
}

CUstream_st* Cuda::stream() const { return detail::state_of(*this).stream(); }

int Cuda::device() const { return detail::state_of(*this).device(); }

}  // namespace isogrid
