// A helper that scales in place is handed the constant table.
#include "case.cuh"

__constant__ float weights[4] = {1, 2, 3, 4};

__device__ void halve(float* values) { values[threadIdx.x] /= 2; }  // FAULT

__global__ void prepare(float* scratch) { halve(fixed ? scratch : weights); }

int main() {
  prepare<<<1, 4>>>(zeros<float>(4));
  return finish();
}
