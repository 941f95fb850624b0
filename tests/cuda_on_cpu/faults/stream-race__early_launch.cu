// A kernel that may start early reads the result of the one before it, and only then waits for that.
#include "case.cuh"

__global__ void produce(int* data) {
  cudaTriggerProgrammaticLaunchCompletion();
  data[threadIdx.x] = 1;
}

__global__ void consume(const int* table, const int* data, int* out) {
  const int factor = table[threadIdx.x];
  if (fixed && blockIdx.x == 0) cudaGridDependencySynchronize();
  if (fixed && blockIdx.x == 1) asm volatile("griddepcontrol.wait;" ::: "memory");
  const int value = data[threadIdx.x];  // FAULT
  cudaGridDependencySynchronize();
  out[blockIdx.x * 32 + threadIdx.x] = factor * value;
}

__global__ void produce_and_tell(int* data, int* flag) {
  *data = 2;
  __threadfence();
  atomicExch(flag, 1);
}

__global__ void poll_and_consume(const int* data, int* flag, int* out) {
  while (atomicAdd(flag, 0) == 0) {
  }
  __threadfence();
  *out = *data;
}

__global__ void idle() {}

int main() {
  int *const table = zeros<int>(32), *const data = zeros<int>(32), *const out = zeros<int>(64);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{2, 32, 0, nullptr, &early, 1};
  produce<<<1, 32>>>(data);
  cudaLaunchKernelEx(&config, consume, table, data, out);

  // What the host has waited for needs no wait.
  produce<<<1, 32>>>(table);
  cudaDeviceSynchronize();
  cudaLaunchKernelEx(&config, consume, table, data, out);
  cudaDeviceSynchronize();

  // Nor does what the default stream has waited for in between, or what a flag hands over.
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const cudaLaunchConfig_t on_stream{2, 32, 0, stream, &early, 1}, one_thread{1, 1, 0, stream, &early, 1};
  produce<<<1, 32, 0, stream>>>(table);
  idle<<<1, 1>>>();
  cudaLaunchKernelEx(&on_stream, consume, table, data, out);
  int* const flag = zeros<int>(1);
  produce_and_tell<<<1, 1, 0, stream>>>(data, flag);
  cudaLaunchKernelEx(&one_thread, poll_and_consume, data, flag, out);
  return finish();
}
