// A block reads what its bulk copy wrote, but has waited only until the copy had read its source.
#include "case.cuh"

__global__ void round_trip(int* staging, int* out) {
  __shared__ alignas(16) int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile(
        "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256; cp.async.bulk.commit_group;"
        "cp.async.bulk.wait_group.read 0;" ::"l"(staging),
        "r"(unsigned(__cvta_generic_to_shared(tile)))
        : "memory");
    if (fixed) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  }
  __syncthreads();
  out[threadIdx.x] = staging[63 - threadIdx.x];  // FAULT
}

int main() {
  round_trip<<<1, 64>>>(zeros<int>(64), zeros<int>(64));
  return finish();
}
