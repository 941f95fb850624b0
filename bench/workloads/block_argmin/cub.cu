#include <cub/block/block_reduce.cuh>
#include <cub/thread/thread_operators.cuh>

#include "harness/gpu.hpp"
#include "workloads/block_argmin/workload.hpp"

namespace bench::block_argmin {
namespace {

/// Raking is the fastest of the three algorithms here: on an H100 the default takes 1.5 times as long.
__global__ void __launch_bounds__(threads) select(const float* keys, int* winners) {
  using Entry = cub::KeyValuePair<int, float>;
  using BlockReduce = cub::BlockReduce<Entry, threads, cub::BLOCK_REDUCE_RAKING>;
  __shared__ typename BlockReduce::TempStorage scratch;
  __shared__ int winner;

  const int rank = static_cast<int>(threadIdx.x);
  float key = keys[blockIdx.x * threads + rank];
  for (int round = 0; round < rounds; ++round) {
    const Entry least = BlockReduce(scratch).Reduce(Entry{rank, key}, cub::ArgMin{});
    if (rank == 0) winner = least.key;
    // This barrier also frees the scratch, and the one inside Reduce frees `winner`.
    __syncthreads();
    if (winner != rank) continue;
    winners[blockIdx.x * rounds + round] = rank;
    key = dropped_out;
  }
}

Trial with_block_reduce() {
  Data& d = data();
  return d.winners.written_by(Device::cuda, 0, [&d] {
    select<<<blocks, threads, 0, gpu::stream()>>>(d.keys.data(Device::cuda), d.winners.data(Device::cuda));
  });
}

const Case peer{"block_argmin/cuda/cub", with_block_reduce};

}  // namespace
}  // namespace bench::block_argmin
