#pragma once

#include "isogrid/patterns/grid/histogram.hpp"
#include "isogrid/patterns/grid/look_back.hpp"
#include "isogrid/steps/geometry/crop_definition.hpp"
#include "isogrid/steps/points/statistics_definition.hpp"

// The launches that gather a step's Statistics, whose counts start as zeros.
namespace isogrid::detail {

/// The blocks along x share a tile of an image. The tiles of all the items lie along y and z.
struct GatherStatistics {
  static constexpr int max_threads = CountIntoBins::max_threads;

  Statistics statistics;

  template <class Fusion>
  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t, const Fusion& fusion) const {
    const Index place = Index{t.block_idx().z} * t.grid_dim().y + t.block_idx().y,
                tiles = statistics.tiles_of_item();
    if (place >= statistics.items.count * tiles) return;
    const Index item = statistics.items.first + place / tiles;
    const auto image = fusion.image(item);
    if (image.rows() == 0 || image.cols() == 0) return;
    using Value = typename decltype(fusion.image(0))::Value;
    if constexpr (channels_of<Value> == 1 || channels_of<Value> == 3)
      if (statistics.kind == Statistics::sum_of_gray) return sum_gray(t, image, statistics.sum(item));
    if constexpr (std::same_as<ChannelOf<Value>, std::uint8_t>) {
      const auto tile = static_cast<int>(place % tiles);
      count_levels(t,
                   cropped(image, statistics.box_of(tile, image.rows(), image.cols()), Border::reflect_101),
                   statistics.histogram(statistics.table_of(item, tile)));
    }
  }

  template <class Image>
  ISOGRID_HD ISOGRID_INLINE void sum_gray(Thread& t, const Image& image, std::uint64_t& total) const {
    const float scale = parts_per_level(statistics);
    std::uint64_t own = 0;
    CountIntoBins::each_value(t, image, [&](const auto& pixel) {
      own += static_cast<std::uint64_t>(gray_to_sum(pixel.value, scale));
    });
    own = sum_through_lane(t.warp(), own);
    if (t.warp().lane() == warp_size - 1) atomic_add(total, own);
  }

  template <class Image>
  ISOGRID_HD ISOGRID_INLINE static void count_levels(Thread& t, const Image& tile, std::uint64_t* totals) {
    constexpr int channels = channels_of<typename Image::Value>, levels = Statistics::levels;
    auto* const counts = t.dynamic_shared<std::uint32_t>();
    for (int i = t.thread_idx().x; i < channels * levels; i += max_threads) counts[i] = 0;
    t.block().sync();
    CountIntoBins::each_value(t, tile, [&](const auto& pixel) {
      unrolled<channels>([&](int c) { atomic_add(counts[c * levels + channel(pixel.value, c)], 1); });
    });
    t.block().sync();
    for (int i = t.thread_idx().x; i < channels * levels; i += max_threads)
      if (counts[i] > 0) atomic_add(totals[i], counts[i]);
  }
};

/// A thread for each table.
struct MakeTables {
  static constexpr bool starts_early = true;
  static constexpr int max_threads = warp_size;

  Statistics statistics;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    const Index number = Index{t.block_idx().x} * max_threads + t.thread_idx().x;
    if (number < statistics.tables()) TableMaker{statistics, number}.make(statistics);
  }
};

}  // namespace isogrid::detail
