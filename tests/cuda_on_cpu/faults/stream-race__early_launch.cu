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
  return finish();
}
