#pragma once

#include <cstdint>

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/shape.hpp"
#include "isogrid/chain/sinks/sink.hpp"
#include "isogrid/ops/operation.hpp"
#include "isogrid/patterns/grid/divisor.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/grid/tiles.hpp"

namespace isogrid::detail {

/// Gives each thread a patch: the same run of adjacent values in a few rows. The patches of an image are
/// numbered in row-major order along x, so that no lanes idle at the end of a row; the items of a batch lie
/// along y and z.
struct PatchLayout {
  Index items, rows, cols;
  std::uint32_t patches_per_image;
  Divisor patches_across;
  std::uint32_t threads_per_image;

  /// For a shape that is not empty. Throws ShapeError past 2^31 - 1 threads for an image, or 65535^2 items.
  PatchLayout(const Shape& shape, Size patch, int threads_per_patch = 1);

  Grid grid() const;

  /// Another order of the patches. Those on a border are slow, and a whole row of them should not come last.
  ISOGRID_HD std::uint32_t bottom_row_first(std::uint32_t turn) const {
    const std::uint32_t across = patches_across.value();
    return turn < across ? patches_per_image - across + turn : turn - across;
  }
};

/// Computes and stores a patch, as far as it lies in the image.
template <int Rows, int Cols, class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_patch(const Image& image, const Output& output, const PatchLayout& layout,
                                         Index top, Index left) {
  const Area patch{top, left, top + Rows - 1, left + Cols - 1};
  if (patch.bottom < layout.rows && patch.right < layout.cols && has_runs(image, patch)) {
    unrolled<Rows>([&](int i) { output.put_run(top + i, left, run_of<Cols>(image, top + i, left)); });
  } else {
    ISOGRID_NO_UNROLL
    for (int i = 0; i < Rows * Cols; ++i) {
      const Index row = top + i / Cols, col = left + i % Cols;
      if (row < layout.rows && col < layout.cols) output.put(row, col, image.at(row, col));
    }
  }
}

template <int Rows, int Cols, class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_tile(const Image& image, const Output& output, const PatchLayout& layout,
                                        Index top, Index left, Thread& t) {
  using Tile = Tiled<Image, Rows, Cols>;
  constexpr int patch_rows = patch_rows_of<Image>(), runs_across = Cols / tile_run;
  const TilePlace place{top, left, Tile::is_clear(image, top, left)};
  const auto staged = Tile::stage(image, place, t);
  if constexpr (rows_at_once<Output> == 2) {
    for (int i = t.thread_idx().x; i < Rows / 2 * runs_across; i += tile_threads)
      put_patch<2, tile_run>(staged, output, layout, top + i / runs_across * 2,
                             left + i % runs_across * tile_run);
  } else {
    each_patch<Rows, runs_across, patch_rows>(
        staged, place, t,
        [&](int y, int x, const auto& runs) {
          unrolled<patch_rows>([&](int down) { output.put_run(top + y + down, left + x, runs[down]); });
        },
        [&](int y, int x) {
          if (top + y < layout.rows && left + x < layout.cols)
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
template <class Plan, class Sink, int Rows, int Cols, Owner Who>
struct TransformBody {
  static constexpr bool starts_early = true;

  PatchLayout layout;
  Sink sink;
  Plan plan;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    constexpr std::uint32_t levels = stacked_lanes(Who), beside = warp_size / levels;
    const auto block = static_cast<std::uint32_t>(t.block_idx().x);
    const std::uint32_t thread = block * t.block_dim().x + t.thread_idx().x, level = thread / beside % levels;
    std::uint32_t index = thread;
    if constexpr (Who == Owner::stack) index = thread / warp_size * beside + thread % beside;
    if constexpr (Who == Owner::block) index = layout.bottom_row_first(block);
    const Index item = static_cast<std::uint32_t>(t.block_idx().z) * t.grid_dim().y + t.block_idx().y;
    if (index >= layout.patches_per_image || item >= layout.items) return;
    const std::uint32_t down = layout.patches_across.quotient(index),
                        across = index - down * layout.patches_across.value();
    const Index top = (Index{down} * levels + level) * Rows, left = Index{across} * Cols;

    const auto image = plan.image(item);
    const auto output = sink.image(item);
    if constexpr (Who == Owner::block) {
      put_tile<Rows, Cols>(image, output, layout, top, left, t);
    } else {
      put_patch<Rows, Cols>(image, output, layout, top, left);
    }
  }
};

template <class Image>
constexpr bool warps() {
  if constexpr (requires { &Image::input; })
    return requires { &Image::positions; } || warps<decltype(Image::input)>();
  else
    return false;
}

inline constexpr std::string_view fewer_stencils = "split the chain between two of its stencils";

template <int rows, int cols, class Exec, class Plan, class Sink>
void launch_tiles(const Exec& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  using Image = decltype(plan.image(0));
  const PatchLayout layout{shape, {.width = cols, .height = rows}};
  Grid grid = layout.grid();
  grid.blocks.x = static_cast<int>(layout.patches_per_image);
  grid.threads = {tile_threads};
  grid.dynamic_shared_bytes = Tiled<Image, rows, cols>::shared_bytes;
  launch_grid(exec, "transform", grid,
              TransformBody<Plan, Sink, rows, cols, Owner::block>{layout, sink, plan}, fewer_stencils);
}

template <class Exec, class Plan, class Sink>
void transform_tiles(const Exec& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  using Image = decltype(plan.image(0));
  // The largest tile that leaves room for several blocks on a multiprocessor.
  constexpr int cols = Tiled<Image, 32, 64>::shared_bytes <= 48 * 1024 ? 64 : 32;
  constexpr int rows = Tiled<Image, 48, 64>::shared_bytes <= 32 * 1024 ? 48 : cols / 2;
  constexpr std::size_t bytes = Tiled<Image, rows, cols>::shared_bytes;
  // A smaller one is mostly border, so it is only for a GPU that has no room for this.
  if constexpr (bytes > least_shared_bytes)
    if (bytes > shared_limit_of(exec)) return launch_tiles<rows / 2, cols / 2>(exec, shape, plan, sink);
  launch_tiles<rows, cols>(exec, shape, plan, sink);
}

template <class Exec, class Plan, class Sink>
void transform_on_grid(const Exec& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  if constexpr (Tiled<decltype(plan.image(0)), 1, tile_run>::shared_bytes > 0) {
    transform_tiles(exec, shape, plan, sink);
  } else {
    // One wide store a thread is best. A resize has taps to share between two rows, if it has the registers.
    using Image = decltype(plan.image(0));
    constexpr int rows = resamples<Image>() && !converts<Image>() && !warps<Image>()
                             ? 2
                             : rows_at_once<decltype(sink.image(0))>;
    constexpr int cols =
        rows == 1 && !resamples<Image>() && sizeof(typename decltype(sink.image(0))::Channel) == 1 ? 16 : 4;
    constexpr Owner owner = warps<Image>() ? Owner::stack : Owner::thread;
    constexpr int lanes = stacked_lanes(owner);
    const PatchLayout layout{shape, {.width = cols, .height = rows * lanes}, lanes};
    launch_grid(exec, "transform", layout.grid(),
                TransformBody<Plan, Sink, rows, cols, owner>{layout, sink, plan});
  }
}

}  // namespace isogrid::detail
