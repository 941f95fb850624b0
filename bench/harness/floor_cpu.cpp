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

/// Returns the fold of the input of these tiles. A tile takes its share from each quarter of an array:
/// several streams keep more memory requests in flight than one.
[[maybe_unused]] std::uint32_t move_tiles(Traffic traffic, Tiles tiles, std::size_t first, std::size_t last) {
  constexpr std::size_t prefetch_words = 256;
  const hn::CappedTag<std::uint32_t, 16> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t input_quarter = traffic.input_words / 4, output_quarter = traffic.output_words / 4;
  auto fold = hn::Zero(tag);
  for (std::size_t tile = first; tile < last; ++tile) {
    const std::size_t read_end = std::min((tile + 1) * tiles.input_words / 4, input_quarter);
    for (std::size_t i = tile * tiles.input_words / 4; i < read_end; i += lanes) {
      const std::size_t ahead = std::min(i + prefetch_words, input_quarter);
      for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        hwy::Prefetch(traffic.input + quarter * input_quarter + ahead);
        fold = hn::Xor(fold, hn::Load(tag, traffic.input + quarter * input_quarter + i));
      }
    }
    // A tile that had nothing to read must not write zeros, which cost less.
    const auto fill = hn::And(hn::Xor(fold, hn::Iota(tag, 0x1234567)), hn::Set(tag, Traffic::fill_mask));
    const std::size_t write_end = std::min((tile + 1) * tiles.output_words / 4, output_quarter);
    for (std::size_t i = tile * tiles.output_words / 4; i < write_end; i += lanes) {
      for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        std::uint32_t* to = traffic.output + quarter * output_quarter + i;
        traffic.non_temporal ? hn::Stream(fill, tag, to) : hn::Store(fill, tag, to);
      }
    }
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
