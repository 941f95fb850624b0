// A macro has a barrier in each branch, so both are on the line that uses it.
#include "case.cuh"

#define PUBLISH(slots, is_odd)   \
  if (is_odd) {                  \
    (slots)[threadIdx.x] = 1;    \
    if (!fixed) __syncthreads(); \
  } else {                       \
    (slots)[threadIdx.x] = 2;    \
    if (!fixed) __syncthreads(); \
  }

__global__ void swap_halves(int* out) {
  __shared__ int slots[64];
  PUBLISH(slots, threadIdx.x / 32 % 2 == 1)  // FAULT
  __syncthreads();
  out[threadIdx.x] = slots[63 - threadIdx.x];
}

int main() {
  swap_halves<<<1, 64>>>(unwritten<int>(64));
  return finish();
}
