#include "harness/floor_tiles.hpp"
#include "harness/gpu.hpp"

namespace bench {
namespace {

constexpr int threads = 256, vectors_per_thread = 4, words_per_vector = 4;

/// A store that depends on the data keeps the loads in a launch with neither output nor checksum.
__device__ volatile std::uint32_t rare_fold;

__global__ void __launch_bounds__(threads) move_tile(Traffic traffic, Tiles tiles) {
  std::uint32_t fold = 0;
#pragma unroll
  for (int step = 0; step < vectors_per_thread; ++step) {
    const std::size_t offset = (step * threads + threadIdx.x) * words_per_vector;
    const std::size_t i = blockIdx.x * tiles.input_words + offset;
    const bool inside = offset < tiles.input_words && i < traffic.input_words;
    const uint4 vector = inside ? __ldg(reinterpret_cast<const uint4*>(traffic.input + i)) : uint4{};
    fold ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
  }
  if (fold == 1) rare_fold = fold;
  if (traffic.checksum) atomicXor(traffic.checksum, fold);

  // Threads that had nothing to read must not write zeros, which cost less.
  const std::uint32_t fill = (fold ^ (threadIdx.x + 1) * 0x9E3779B9U) & Traffic::fill_mask;
#pragma unroll
  for (int step = 0; step < vectors_per_thread; ++step) {
    const std::size_t offset = (step * threads + threadIdx.x) * words_per_vector;
    const std::size_t i = blockIdx.x * tiles.output_words + offset;
    if (offset < tiles.output_words && i < traffic.output_words)
      *reinterpret_cast<uint4*>(traffic.output + i) = {fill, fill, fill, fill};
  }
}

}  // namespace

void move_on_gpu(const Traffic& traffic) {
  const Tiles tiles(traffic, threads * vectors_per_thread * words_per_vector);
  move_tile<<<tiles.count, threads, 0, gpu::stream()>>>(traffic, tiles);
}

}  // namespace bench
