// A thread leaves its latest batch of copies in flight, and then reads that very batch.
#include <cuda_pipeline.h>

#include "case.cuh"

__global__ void add_two(const int* in, int* out) {
  __shared__ int staged[2];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&staged[stage], &in[stage], sizeof(int));
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  *out = staged[0];
  if (fixed) __pipeline_wait_prior(0);
  *out += staged[1];  // FAULT
}

int main() {
  add_two<<<1, 1>>>(zeros<int>(2), zeros<int>(1));
  return finish();
}
