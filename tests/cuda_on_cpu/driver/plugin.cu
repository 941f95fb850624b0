// A library to load at run time. RACY gives it a race, on a line of its own.
#include <unistd.h>

#include <cstdlib>

__device__ int launches;

__global__ void fill(int* values) {
#ifdef RACY
  values[0] = threadIdx.x;  // RACE
#else
  values[threadIdx.x] = 1;
#endif
  atomicAdd(&launches, 1);
}

extern "C" int* allocate() {
  int* values = nullptr;
  cudaMalloc(&values, 32 * sizeof(int));
  return values;
}

extern "C" int launch(int* values) {
  fill<<<1, 32>>>(values);
  return cudaDeviceSynchronize();
}

extern "C" int release(int* values) { return cudaFree(values); }
extern "C" void exit_quickly() { std::quick_exit(0); }
extern "C" void exit_at_once() { _exit(0); }
