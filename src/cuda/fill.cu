#include "cuda/fill.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "isogrid/kernel/grid.hpp"
#include "isogrid/memory/copy.hpp"

namespace isogrid::detail {

namespace {

template <class Word>
struct Pattern {
  Word words[max_fill_bytes / sizeof(Word)];
  unsigned period;
};

template <class Word>
__global__ void fill_rows(Rows to, const __grid_constant__ Pattern<Word> pattern) {
  const Index words = to.bytes / Index{sizeof(Word)};
  const Index first = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  // The step is a multiple of the period, so each thread writes one value only.
  const Index step = Index{gridDim.x} * blockDim.x;
  const Word word = pattern.words[first % pattern.period];
  for (Index row = blockIdx.y; row < to.count; row += gridDim.y)
    for (Index i = first; i < words; i += step) reinterpret_cast<Word*>(to.data + row * to.pitch)[i] = word;
}

/// Fills with stores of one Word, unless the rows or the element do not divide into those.
template <class Word>
bool fill_by(cudaStream_t stream, const Rows& to, std::span<const std::byte> element) {
  const auto layout =
      reinterpret_cast<std::uintptr_t>(to.data) | static_cast<std::uintptr_t>(to.bytes | to.pitch);
  const std::size_t period_bytes = std::max(element.size(), sizeof(Word));
  if (layout % sizeof(Word) != 0 || period_bytes % sizeof(Word) != 0 || period_bytes % element.size() != 0)
    return false;

  Pattern<Word> pattern{.words = {}, .period = static_cast<unsigned>(period_bytes / sizeof(Word))};
  for (std::size_t at = 0; at < period_bytes; at += element.size())
    std::memcpy(reinterpret_cast<std::byte*>(pattern.words) + at, element.data(), element.size());

  constexpr Index threads = 256, words_per_thread = 4, most_blocks = Index{1} << 20;
  const Index blocks = divide_up(to.bytes / Index{sizeof(Word)}, threads * words_per_thread);
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(round_up(std::min(blocks, most_blocks), pattern.period)),
                        static_cast<unsigned>(std::min<Index>(to.count, max_blocks_yz)));
  config.blockDim = dim3(threads);
  config.stream = stream;
  check_cuda(cudaLaunchKernelEx(&config, fill_rows<Word>, to, pattern), "fill");
  return true;
}

}  // namespace

void fill_device(CUstream_st* stream, const Rows& to, std::span<const std::byte> element) {
  if (!fill_by<uint4>(stream, to, element) && !fill_by<std::uint32_t>(stream, to, element))
    fill_by<std::uint8_t>(stream, to, element);
}

}  // namespace isogrid::detail
