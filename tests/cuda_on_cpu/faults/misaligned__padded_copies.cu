// One element of padding puts the rows of a tile off the 16 bytes that their copies need.
#include <cuda_pipeline.h>

#include "case.cuh"

constexpr int stride = fixed ? 8 : 5;

__global__ void copy_rows(const float* in) {
  __shared__ alignas(16) float tile[16 * stride];
  __pipeline_memcpy_async(&tile[threadIdx.x * stride], in, 16);  // FAULT
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

int main() {
  copy_rows<<<1, 16>>>(zeros<float>(4));
  return finish();
}
