// Unwritten values that only seem to be copied.
#include <cstring>

#include "case.cuh"

__global__ void twice(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }  // FAULT 1

__global__ void reverse(int* out) {
  __shared__ int tile[64];
  if (fixed || threadIdx.x < 32) tile[threadIdx.x] = 0;
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // FAULT 2
}

/// The upload counts elements for bytes. Arithmetic on the rest is no copy, though it keeps a NaN a NaN.
void scale_floats() {
  const float values[32] = {};
  float* const in = unwritten<float>(32);
  cudaMemcpy(in, values, fixed ? sizeof values : 32, cudaMemcpyHostToDevice);
  twice<<<1, 32>>>(in, unwritten<float>(32));
}

/// The kernel only copies the unwritten half of its tile, but the host compares all of the result.
bool reverses_to_zeros() {
  int found[64], wanted[64] = {};
  int* const out = zeros<int>(64);
  reverse<<<1, 64>>>(out);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  return std::memcmp(found, wanted, sizeof found) == 0;
}

int main() {
  scale_floats();
  return reverses_to_zeros() ? 0 : 1;
}
