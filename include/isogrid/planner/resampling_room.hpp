#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/planner/declaration.hpp"

namespace isogrid::detail {

/// Under `Scheme::resampling`. Nine such blocks fit on a multiprocessor.
inline constexpr int resampling_bytes = 24 << 10;

/// What a tile of a resampling takes of shared memory. The host and the blocks work it out alike.
struct ResamplingRoom {
  int channels;
  float ratio;                       ///< Input columns for each of the output.
  int longest_down, longest_across;  ///< No window has more taps.

  /// The columns that the pass down has to give, in whole runs from a multiple of a run on.
  ISOGRID_HD ISOGRID_INLINE int span(int cols) const {
    return round_up(
        static_cast<int>(min(ratio * static_cast<float>(cols - 1), 1e6f)) + longest_across + tile_run,
        tile_run);
  }

  /// The results of both passes for a band of a tile, and each window's start, length and weights.
  ISOGRID_HD ISOGRID_INLINE bool holds(PatchSize band, int tile_rows) const {
    constexpr int most = resampling_bytes / sizeof(float);
    const auto capped = [](int count) { return min(count, most); };
    return band.height * capped((capped(span(band.width)) + band.width) * capped(channels)) +
               tile_rows * capped(2 + longest_down) + band.width * capped(2 + longest_across) <=
           most;
  }

  /// The largest band of a tile that fits, if any does. Its sides are powers of two.
  ISOGRID_HD ISOGRID_INLINE PatchSize band_of(PatchSize tile) const {
    PatchSize band{.width = tile.width, .height = min(tile.height, 16)};
    while (!holds(band, tile.height) && (band.height > 1 || band.width > tile_run)) {
      if (band.height > 1 && 8 * band.height >= band.width)
        band.height /= 2;
      else
        band.width /= 2;
    }
    return band;
  }
};

/// For a filter of that radius. An odd length keeps the windows' weights on different banks.
ISOGRID_HD ISOGRID_INLINE ResamplingRoom room_for_filter(int channels, float radius, float ratio_down,
                                                         float ratio_across) {
  const auto longest = [&](float ratio) {
    return (static_cast<int>(2 * radius * clamp(ratio, 1.0f, 1e6f)) + 2) | 1;
  };
  return {channels, ratio_across, longest(ratio_down), longest(ratio_across)};
}

/// A block's tile under `Scheme::halving`, after a filter with that many taps across. With their halo, its
/// input's rows are at most 128 long.
constexpr PatchSize halving_tile(int taps) {
  return {.width = (128 - round_up(taps - 1, 2 * tile_run)) / (2 * tile_run) * tile_run, .height = 16};
}
/// The same for `area`.
inline constexpr PatchSize area_halving_tile{.width = 32 * tile_run, .height = 4};

}  // namespace isogrid::detail
