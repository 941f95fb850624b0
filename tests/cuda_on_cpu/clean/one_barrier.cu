// An optimizer would give each warp its own copy of the second barrier, to save the test that follows it.
#include "expect.cuh"

// The host's side has this function too, and with it a barrier that nothing guards against being copied.
__device__ void clear(int* sums) {
  if (threadIdx.x < 2) sums[threadIdx.x] = 1;
  __syncthreads();
}

__global__ void scan_warp_sums(int* totals) {
  __shared__ int sums[2];
  const int warp = threadIdx.x / 32;
  clear(sums);
  if (warp == 0 && sums[1] == static_cast<int>(threadIdx.x)) sums[0] += 2;
  __syncthreads();
  int before = 0;
  if (warp > 0) before = sums[warp - 1];
  totals[threadIdx.x] = before;
}

int main() {
  int* totals = nullptr;
  cudaMalloc(&totals, 64 * sizeof(int));
  scan_warp_sums<<<1, 64>>>(totals);
  expect(totals + 63, 3);
  cudaFree(totals);
}
