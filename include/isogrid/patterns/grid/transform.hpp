#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/core/standard.hpp"

#include "isogrid/chain/sink_definition.hpp"
#include "isogrid/ops/operation.hpp"
#include "isogrid/patterns/grid/divisor.hpp"
#include "isogrid/patterns/grid/stored.hpp"
#include "isogrid/patterns/grid/tiles.hpp"

namespace isogrid::detail {

class Shape;

struct Bounds {
  Index rows, cols;
};

/// Gives each thread a patch: the same run of adjacent values in a few rows. The patches of an image are
/// numbered in row-major order along x, so that no lanes idle at the end of a row; the items of a batch lie
/// along y and z.
struct PatchLayout {
  Items items;
  Bounds bounds;  ///< Of the largest image.
  std::uint32_t patches_per_image;
  Divisor patches_across;
  std::uint32_t threads_per_image;

  /// For a shape that is not empty. Throws ShapeError past 2^31 - 1 threads for an image, or 65535^2 items.
  PatchLayout(const Shape& shape, Items part, Size patch, int threads_per_patch);

  Grid grid() const;

  /// Another order of the patches. Those on a border are slow, and a whole row of them should not come last.
  ISOGRID_HD std::uint32_t bottom_row_first(std::uint32_t turn) const {
    const std::uint32_t across = patches_across.value();
    return turn < across ? patches_per_image - across + turn : turn - across;
  }
};

/// Computes and stores a patch, as far as it lies in the image.
template <int Rows, int Cols, class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_patch(const Image& image, const Output& output, const Bounds& bounds,
                                         Index top, Index left) {
  const Area patch{top, left, top + Rows - 1, left + Cols - 1};
  if (patch.bottom < bounds.rows && patch.right < bounds.cols && has_runs(image, patch)) {
    unrolled<Rows>([&](int i) { output.put_run(top + i, left, run_of<Cols>(image, top + i, left)); });
  } else {
    ISOGRID_NO_UNROLL
    for (int i = 0; i < Rows * Cols; ++i) {
      const Index row = top + i / Cols, col = left + i % Cols;
      if (row < bounds.rows && col < bounds.cols) output.put(row, col, image.at(row, col));
    }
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
        [&](int y, int x) {
          if (top + y < bounds.rows && left + x < bounds.cols)
            output.put(top + y, left + x, staged.at(top + y, left + x));
        });
  }
}

/// Who computes one patch of the layout.
enum class Owner {
  thread,
  /// `stacked_lanes` lanes of a warp, each below the last. The warp then covers a squarish area, which lies
  /// on few cache lines at any angle.
  stack,
  block,  ///< The patch is a tile.
};

constexpr int stacked_lanes(Owner owner) { return owner == Owner::stack ? 8 : 1; }

/// `Rows` and `Cols` are of what one thread computes, or of a tile.
template <class Fusion, class Sink, int Rows, int Cols, Owner Who>
struct TransformBody {
  static constexpr bool starts_early = true;

  PatchLayout layout;
  Sink sink;
  Fusion fusion;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    constexpr std::uint32_t levels = stacked_lanes(Who), beside = warp_size / levels;
    const auto block = static_cast<std::uint32_t>(t.block_idx().x);
    const std::uint32_t thread = block * t.block_dim().x + t.thread_idx().x, level = thread / beside % levels;
    std::uint32_t index = thread;
    if constexpr (Who == Owner::stack) index = thread / warp_size * beside + thread % beside;
    if constexpr (Who == Owner::block) index = layout.bottom_row_first(block);
    const Index place = static_cast<std::uint32_t>(t.block_idx().z) * t.grid_dim().y + t.block_idx().y;
    if (index >= layout.patches_per_image || place >= layout.items.count) return;
    const Index item = layout.items.first + place;
    const std::uint32_t down = layout.patches_across.quotient(index),
                        across = index - down * layout.patches_across.value();
    const Index top = (Index{down} * levels + level) * Rows, left = Index{across} * Cols;

    const auto image = fusion.image(item);
    const auto output = sink.image(item);
    Bounds bounds = layout.bounds;
    if constexpr (stores_ragged<Sink>) {
      bounds = {image.rows(), image.cols()};
      if (thread == 0) sink.images.note_size(item, bounds.rows, bounds.cols);
      if (top >= bounds.rows || left >= bounds.cols) return;
    }
    if constexpr (Who == Owner::block) {
      put_tile<Rows, Cols>(image, output, bounds, top, left, t);
    } else {
      put_patch<Rows, Cols>(image, output, bounds, top, left);
    }
  }
};

}  // namespace isogrid::detail
