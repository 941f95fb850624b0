// Each kernel lacks one wait: for cp.async, at an mbarrier for a copy or for its readers, and at a named
// barrier.
#include "case.cuh"

__device__ unsigned shared(const void* place) { return __cvta_generic_to_shared(place); }

__device__ void wait(long* barrier, int parity) {
  asm volatile(
      "{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.b64 p, [%0], %1; @!p bra AGAIN; }" ::"l"(barrier),
      "r"(parity)
      : "memory");
}

__global__ void copy_by_thread(const int4* in, int* out) {
  __shared__ int4 tile[64];
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared(tile + threadIdx.x)),
               "l"(in + threadIdx.x));
  if (fixed) asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x].x;  // FAULT 1
}

template <bool waits_until_full, bool waits_until_empty>
__global__ void copy_in_bulk(const int4* in, int* out) {
  __shared__ int4 tile[64];
  __shared__ long full[2], empty;
  if (threadIdx.x < 2) asm volatile("mbarrier.init.b64 [%0], 1;" ::"l"(full + threadIdx.x));
  if (threadIdx.x == 0) asm volatile("mbarrier.init.b64 [%0], 64;" ::"l"(&empty));
  __syncthreads();
  for (int round = 0; round < (waits_until_full ? 2 : 1); ++round) {
    if (threadIdx.x == 0) {
      if (waits_until_empty) wait(&empty, round ^ 1);
      asm volatile(
          "mbarrier.arrive.expect_tx.shared.b64 _, [%2], 1024;"
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 1024, [%2];" ::"r"(
              shared(tile)),
          "l"(in), "r"(shared(full + round))
          : "memory");
    }
    if constexpr (waits_until_full) {
      wait(full + round, 0);
      out[threadIdx.x] = tile[threadIdx.x].x;  // FAULT 2
    } else {
      __syncthreads();
      out[threadIdx.x] = tile[threadIdx.x].y;  // FAULT 3
    }
    asm volatile("mbarrier.arrive.b64 _, [%0];" ::"l"(&empty) : "memory");
  }
}

__global__ void hand_over(int* out) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) tile[threadIdx.x] = 1;
  if (fixed && threadIdx.x >= 32)
    asm volatile("bar.sync 1, 64;" ::: "memory");
  else
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  if (threadIdx.x >= 32) out[threadIdx.x] = tile[threadIdx.x - 32];  // FAULT 4
}

int main() {
  const int4* const in = zeros<int4>(64);
  int* const out = zeros<int>(64);
  copy_by_thread<<<1, 64>>>(in, out);
  copy_in_bulk<fixed, true><<<1, 64>>>(in, out);
  copy_in_bulk<true, fixed><<<1, 64>>>(in, out);
  hand_over<<<1, 64>>>(out);
  return finish();
}
