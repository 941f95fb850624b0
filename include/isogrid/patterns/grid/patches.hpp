#pragma once

#include "isogrid/chain/sink_definition.hpp"
#include "isogrid/patterns/grid/tiles.hpp"

// The schemes that suit any chain: a patch for each thread, or a tile for each block.
namespace isogrid::detail {

struct Bounds {
  Index rows, cols;
  bool in_place = false;  ///< A thread must then read no pixel of another's.
};

/// Computes and stores a patch, as far as it lies in the image.
template <int Rows, int Cols, class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_patch(const Image& image, const Output& output, const Bounds& bounds,
                                         Index top, Index left) {
  // A long patch at the end of a row moves left until it fits, and stores only what is its own.
  const bool moves = Cols > tile_run && left + Cols > bounds.cols && bounds.cols >= Cols && !bounds.in_place;
  const Index first = moves ? bounds.cols - Cols : left;
  const Area patch{top, first, top + Rows - 1, first + Cols - 1};
  if (patch.bottom < bounds.rows && patch.right < bounds.cols && has_runs(image, patch)) {
    const auto put = [&](Index row, const auto& run) {
      if (!moves) return output.put_run(row, left, run);
      const auto own = static_cast<int>(left - first);
      unrolled<Cols>([&](int i) {
        if (i >= own) output.put(row, first + i, run[i]);
      });
    };
    // All rows are loaded before any is stored, if there are the registers for that.
    if constexpr (Cols == tile_run && !Image::lineage.resamples) {
      const auto runs = patch_of<Rows>(image, top, first);
      unrolled<Rows>([&](int i) { put(top + i, runs[i]); });
    } else {
      unrolled<Rows>([&](int i) { put(top + i, run_of<Cols>(image, top + i, first)); });
    }
    return;
  }
  ISOGRID_NO_UNROLL
  for (Index row = top; row < min(top + Rows, bounds.rows); ++row) {
    ISOGRID_NO_UNROLL
    for (Index col = left; col < min(left + Cols, bounds.cols); ++col)
      output.put(row, col, image.at(row, col));
  }
}

/// `put_patch` for a sink that takes its rows two at a time.
template <int Rows, int Cols, class Image, class Output>
  requires(Output::rows_at_once == 2)
ISOGRID_HD ISOGRID_INLINE void put_patch(const Image& image, const Output& output, const Bounds& bounds,
                                         Index top, Index left) {
  static_assert(Rows % 2 == 0 && Cols % 2 == 0);
  const Area patch{top, left, top + Rows - 1, left + Cols - 1};
  if (patch.bottom < bounds.rows && patch.right < bounds.cols && has_runs(image, patch)) {
    unrolled<Rows / 2>([&](int i) {
      const Index row = top + 2 * i;
      output.put_pair({row, left, row + 1, patch.right}, run_of<Cols>(image, row, left),
                      run_of<Cols>(image, row + 1, left));
    });
    return;
  }
  ISOGRID_NO_UNROLL
  for (int i = 0; i < Rows * Cols / 4; ++i) {
    const Index row = top + i / (Cols / 2) * 2, col = left + i % (Cols / 2) * 2;
    if (row >= bounds.rows || col >= bounds.cols) continue;
    const Area square{row, col, min(row + 1, bounds.rows - 1), min(col + 1, bounds.cols - 1)};
    Run<typename Image::Value, 2> values[2];
    ISOGRID_NO_UNROLL
    for (int k = 0; k < 4; ++k)
      values[k / 2][k % 2] = image.at(k < 2 ? row : square.bottom, k % 2 == 0 ? col : square.right);
    output.put_pair(square, values[0], values[1]);
  }
}

template <int Rows, int Cols, class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_tile(const Image& image, const Output& output, const Bounds& bounds,
                                        Index top, Index left, Thread& t) {
  using Tile = Tiled<Image, Rows, Cols>;
  constexpr int patch_rows = Image::lineage.patch_rows, runs_across = Cols / tile_run;
  const TilePlace place{top, left, Tile::is_clear(image, top, left)};
  const auto staged = Tile::stage(image, place, t);
  if constexpr (Output::rows_at_once == 2) {
    for (int i = t.thread_idx().x; i < Rows / 2 * runs_across; i += tile_threads)
      put_patch<2, tile_run>(staged, output, bounds, top + i / runs_across * 2,
                             left + i % runs_across * tile_run);
  } else {
    each_patch<Rows, runs_across, patch_rows>(
        staged, place, t,
        [&](int y, int x, const auto& runs) {
          unrolled<patch_rows>([&](int down) { output.put_run(top + y + down, left + x, runs[down]); });
        },
        [&](int y, int x) { output.put(top + y, left + x, staged.at(top + y, left + x)); });
  }
}

}  // namespace isogrid::detail
