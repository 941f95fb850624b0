// libcu++'s barriers, pipelines, atomics and semaphores.
#include <cooperative_groups.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda/semaphore>

#include "forms.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

constexpr int rounds = 5;
__device__ __align__(16) u64 source[rounds][sweep_inputs];
__device__ cuda::atomic<int, cuda::thread_scope_device> blocks_done;
__device__ cuda::binary_semaphore<cuda::thread_scope_device> turn{1};
__device__ u64 total;

__global__ void fill(Sweep sweep) {
  for (int round = 0; round < rounds; ++round) source[round][Sweep::input()] = Sweep::random(round);
  __syncthreads();
  if (threadIdx.x != 0) return;
  turn.acquire();
  total += source[0][blockIdx.x * 128 + 77];
  turn.release();
  if (blocks_done.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1) total = mixed(total);
}

__global__ void barriers(Sweep sweep) {
  __shared__ __align__(16) u64 tile[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ float sum;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size()), sum = 0, cuda::ptx::fence_proxy_async();
  block.sync();
  SHOW(total)
  cuda::memcpy_async(block, tile, &source[0][blockIdx.x * 128], sizeof tile, barrier);
  barrier.arrive_and_wait();
  SHOW(tile[127 - threadIdx.x])
  cuda::atomic_ref<float, cuda::thread_scope_block>{sum} += threadIdx.x;
  barrier.wait(barrier.arrive());
  SHOW(sum)
  cuda::memcpy_async(block, tile, &source[1][blockIdx.x * 128], cuda::aligned_size_t<16>(sizeof tile), barrier);
  barrier.arrive_and_wait();
  SHOW(tile[127 - threadIdx.x]) SHOW(cuda::ptx::get_sreg_lanemask_lt())
}

__global__ void pipelines(Sweep sweep) {
  __shared__ u64 tiles[2][128], own[2][128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  auto of_block = cuda::make_pipeline(block, &state);
  auto of_thread = cuda::make_pipeline();
  u64 sum = 0;
  for (int used = 0, fetched = 0; used < rounds; ++used) {
    for (; fetched < rounds && fetched < used + 2; ++fetched) {
      of_block.producer_acquire(), of_thread.producer_acquire();
      cuda::memcpy_async(&own[fetched % 2][threadIdx.x], &source[fetched][Sweep::input() ^ 512], sizeof(u64), of_thread);
      of_thread.producer_commit();
      cuda::memcpy_async(block, tiles[fetched % 2], &source[fetched][blockIdx.x * 128], sizeof tiles[0], of_block);
      of_block.producer_commit();
    }
    of_block.consumer_wait(), of_thread.consumer_wait();
    sum = mixed(sum + tiles[used % 2][127 - threadIdx.x]) + own[used % 2][threadIdx.x];
    of_block.consumer_release(), of_thread.consumer_release();
  }
  SHOW(sum)
}

int main(int argc, char** argv) { return run_sweeps(argc, argv, fill, barriers, pipelines); }
