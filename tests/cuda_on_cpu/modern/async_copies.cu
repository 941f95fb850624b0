// cp.async, bulk copies and the barriers that tell of their end.
#include <cuda_pipeline.h>

#include "forms.cuh"

constexpr int rounds = 6;
__device__ __align__(16) uint4 source[rounds][sweep_inputs], target[sweep_inputs];

__device__ u32 shared(const void* place) { return __cvta_generic_to_shared(place); }
__device__ u64 folded(uint4 x) { return mixed(x.x | u64(x.y) << 32) + (x.z | u64(x.w) << 32); }

__device__ void wait(void* barrier, int parity) {
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra AGAIN; }"
               :: "r"(shared(barrier)), "r"(parity) : "memory");
}

__global__ void fill(Sweep) {
  for (int round = 0; round < rounds; ++round)
    source[round][Sweep::input()] = {u32(Sweep::random(round)), u32(round), threadIdx.x, ~blockIdx.x};
}

__global__ void batches(Sweep sweep) {
  __shared__ uint4 tiles[4][128];
  const int t = threadIdx.x;
  const uint4* const own = &source[0][Sweep::input()];
  tiles[2][t] = tiles[3][t] = {1, 2, 3, 4};
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2; cp.async.commit_group;" :: "r"(shared(&tiles[0][t])), "l"(own), "r"(t % 17) : "memory");
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %2, 0; cp.async.ca.shared::cta.global [%0], [%1], 16, p; } cp.async.commit_group;"
               :: "r"(shared(&tiles[1][t])), "l"(own), "r"(t % 3) : "memory");
  asm volatile("cp.async.ca.shared.global [%0 + 8], [%1], %2;" :: "r"(shared(&tiles[2][t])), "l"(own), "n"(8) : "memory");
  asm volatile("cp.async.ca.shared.global [%0 + 4], [%1], 4, 3; cp.async.wait_group 1;" :: "r"(shared(&tiles[3][t])), "l"(own) : "memory");
  SHOW(folded(tiles[0][t]))
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  SHOW(folded(tiles[1][127 - t])) SHOW(folded(tiles[2][127 - t])) SHOW(folded(tiles[3][127 - t]))
}

/// One thread keeps two stages full for the last three warps.
__global__ void bulk_stages(Sweep sweep) {
  __shared__ uint4 tiles[2][128];
  __shared__ u64 full[2], empty[2];
  if (threadIdx.x < 2) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.b64 [%1], 96;" :: "r"(shared(full + threadIdx.x)), "l"(empty + threadIdx.x) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  __syncthreads();
  u64 sum = 0;
  for (int round = 0; round < rounds; ++round) {
    const int stage = round % 2, parity = round / 2 % 2;
    if (threadIdx.x == 0) {
      wait(empty + stage, parity ^ 1);
      asm volatile("mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%2], 2048;"
                   "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 2048, [%2];"
                   :: "r"(shared(tiles[stage])), "l"(&source[round][blockIdx.x * 128]), "r"(shared(full + stage)) : "memory");
    } else if (threadIdx.x >= 32) {
      wait(full + stage, parity);
      sum = mixed(sum) + folded(tiles[stage][threadIdx.x * 5 % 128]);
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(shared(empty + stage)) : "memory");
    }
  }
  SHOW(sum)

  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 2048; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
                 "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1 + 2048], 2048;"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; fence.proxy.async;"
                 :: "l"(target + blockIdx.x * 128), "r"(shared(tiles)) : "memory");
  }
  __syncthreads();
  SHOW(folded(target[Sweep::input()]))
}

__global__ void tokens(Sweep sweep) {
  __shared__ uint4 tile[128];
  __shared__ __mbarrier_t barrier, counted;
  const int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 128), __mbarrier_init(&counted, 10);
  __syncthreads();
  u32 pending = 0, early = 0;
  if (t == 0) {
    asm volatile("{ .reg .b64 state; .reg .pred p; mbarrier.arrive.noComplete.shared.b64 state, [%2], 3;"
                 "mbarrier.arrive_drop.noComplete.shared.b64 state, [%2], 2; mbarrier.pending_count.b64 %0, state;"
                 "mbarrier.test_wait.shared.b64 p, [%2], state; selp.u32 %1, 1, 0, p; mbarrier.inval.shared.b64 [%2]; }"
                 : "=r"(pending), "=r"(early) : "r"(shared(&counted)) : "memory");
  }
  SHOW(pending) SHOW(early)

  __pipeline_memcpy_async(tile + t, &source[1][Sweep::input()], 16);
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {}
  SHOW(folded(tile[127 - t]))

  // Half of the threads leave the barrier, and the others let their copies arrive for them.
  if (t >= 64) {
    __mbarrier_arrive_and_drop(&barrier);
    return;
  }
  __mbarrier_arrive(&barrier);
  wait(&barrier, 1);
  __pipeline_memcpy_async(tile + t, &source[2][Sweep::input()], 16);
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" :: "r"(shared(&barrier)) : "memory");
  wait(&barrier, 0);
  SHOW(folded(tile[63 - t]))
}

int main(int argc, char** argv) { return run_sweeps(argc, argv, fill, batches, bulk_stages, tokens); }
