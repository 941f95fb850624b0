// Each kernel fills a tile again while a bulk copy or reduction may still read it. One never waits, one waits
// for too few groups, and in one only the copy's own thread knows of the wait.
#include "case.cuh"

__device__ unsigned shared(const void* place) { return __cvta_generic_to_shared(place); }

__device__ void store(int* to, const int* tile) {
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256; cp.async.bulk.commit_group;" ::"l"(to),
      "r"(shared(tile))
      : "memory");
}

__global__ void never(int* out) {
  __shared__ alignas(16) int tile[64];
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = round;  // FAULT 1
    __syncthreads();
    if (threadIdx.x == 0) {
      asm volatile(
          "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], 256;"
          "cp.async.bulk.commit_group;" ::"l"(out),
          "r"(shared(tile))
          : "memory");
      if (fixed) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
    }
    __syncthreads();
  }
}

__global__ void too_few(int* out) {
  __shared__ alignas(16) int tiles[2][64];
  for (int round = 0; round < 4; ++round) {
    tiles[round % 2][threadIdx.x] = round;  // FAULT 2
    __syncthreads();
    if (threadIdx.x == 0) {
      store(out + 64 * round, tiles[round % 2]);
      asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(fixed ? 1 : 2) : "memory");
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

__global__ void alone(int* out) {
  __shared__ alignas(16) int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) store(out, tile);
  __syncthreads();
  if (threadIdx.x == 0) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  if (fixed) __syncthreads();
  tile[threadIdx.x] = 2;  // FAULT 3
}

int main() {
  int* const out = zeros<int>(256);
  never<<<1, 64>>>(out);
  too_few<<<1, 64>>>(out);
  alone<<<1, 64>>>(out);
  return finish();
}
