#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "harness/floor_tiles.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/floor_cpu.cpp"
#include <hwy/foreach_target.h>
// These come after foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Returns the fold of the input of these tiles.
[[maybe_unused]] std::uint32_t move_tiles(Traffic traffic, Tiles tiles, std::size_t first, std::size_t last) {
  const hn::CappedTag<std::uint32_t, 16> tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto fold = hn::Zero(tag);
  for (std::size_t tile = first; tile < last; ++tile) {
    const std::size_t read_end = std::min((tile + 1) * tiles.input_words, traffic.input_words);
    for (std::size_t i = tile * tiles.input_words; i < read_end; i += 4 * lanes) {
      const std::uint32_t* from = traffic.input + i;
      fold = hn::Xor(fold, hn::Xor(hn::Load(tag, from), hn::Load(tag, from + lanes)));
      fold = hn::Xor(fold, hn::Xor(hn::Load(tag, from + 2 * lanes), hn::Load(tag, from + 3 * lanes)));
    }
    // A tile that had nothing to read must not write zeros, which cost less.
    const auto fill = hn::And(hn::Xor(fold, hn::Iota(tag, 0x1234567)), hn::Set(tag, Traffic::fill_mask));
    const std::size_t write_end = std::min((tile + 1) * tiles.output_words, traffic.output_words);
    for (std::size_t i = tile * tiles.output_words; i < write_end; i += lanes)
      hn::Stream(fill, tag, traffic.output + i);
  }
  hwy::FlushStream();

  std::uint32_t words[16] = {}, total = 0;
  hn::StoreU(fold, tag, words);
  for (const std::uint32_t word : words) total ^= word;
  return total;
}

}  // namespace
}  // namespace bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bench {

HWY_EXPORT(move_tiles);

void move_on_cpu(const Traffic& traffic) {
  const Tiles tiles(traffic, 1024);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, tiles.count, 64), [&](const auto& range) {
    const std::uint32_t fold = HWY_DYNAMIC_DISPATCH(move_tiles)(traffic, tiles, range.begin(), range.end());
    if (traffic.checksum) std::atomic_ref(*traffic.checksum) ^= fold;
  });
}

}  // namespace bench
#endif
