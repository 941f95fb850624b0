// Each block fences its sum and takes a ticket. The last reads the sums with plain loads, and has no fence.
#include "case.cuh"

__global__ void total(float* sums, unsigned* tickets, float* out) {
  sums[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicInc(tickets, gridDim.x) != gridDim.x - 1) return;
  if (fixed) __threadfence();
  for (unsigned block = 0; block < gridDim.x; ++block) *out += sums[block];  // FAULT
}

int main() {
  total<<<4, 1>>>(zeros<float>(4), zeros<unsigned>(1), zeros<float>(1));
  return finish();
}
