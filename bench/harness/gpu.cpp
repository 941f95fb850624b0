#include "harness/gpu.hpp"

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace bench::gpu {
namespace {

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

cudaEvent_t make_event() {
  cudaEvent_t event = nullptr;
  require(cudaEventCreate(&event));
  return event;
}

}  // namespace

std::string why_absent() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  return status == cudaSuccess ? "" : std::string("no GPU can be used (") + cudaGetErrorString(status) + ")";
}

std::string name() {
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

cudaStream_t stream() {
  static cudaStream_t stream = nullptr;
  if (!stream) require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

std::shared_ptr<void> allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

void copy(const void* from, void* to, std::size_t bytes) {
  require(cudaGetLastError());
  require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  require(cudaStreamSynchronize(stream()));
}

double seconds_for(int launches, const std::function<void()>& launch) {
  static cudaEvent_t start = make_event(), stop = make_event();
  require(cudaEventRecord(start, stream()));
  for (int i = 0; i < launches; ++i) launch();
  require(cudaEventRecord(stop, stream()));
  require(cudaEventSynchronize(stop));
  require(cudaGetLastError());
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds * 1e-3;
}

}  // namespace bench::gpu
