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

  /// The results of both passes, and each window's start, length and weights.
  ISOGRID_HD ISOGRID_INLINE bool holds(PatchSize tile) const {
    const Index floats = Index{tile.height} * (span(tile.width) + tile.width) * channels +
                         Index{tile.height} * (2 + longest_down) + Index{tile.width} * (2 + longest_across);
    return floats * Index{sizeof(float)} <= resampling_bytes;
  }

  /// The largest part of a tile that fits, if any does. Its sides are powers of two.
  ISOGRID_HD ISOGRID_INLINE PatchSize part_of(PatchSize tile) const {
    while (!holds(tile) && (tile.height > 1 || tile.width > tile_run)) {
      if (tile.height > 1 && 8 * tile.height >= tile.width)
        tile.height /= 2;
      else
        tile.width /= 2;
    }
    return tile;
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

}  // namespace isogrid::detail
