#pragma once

#include <cstddef>

#include "isogrid/core/integers.hpp"
#include "isogrid/planner/resampling_room.hpp"
#include "isogrid/planner/rewrites.hpp"

// The pass that picks the kernel and the launch shape for steps that run together on a grid.
namespace isogrid::detail {

/// What takes the values of a kernel's last step.
struct Ending {
  bool takes_tiles = true;  ///< A reduction asks for values in an order of its own.
  int rows_at_once = 1;
  int element_bytes = 4;  ///< Of what it stores side by side.
};

/// Steps `first` to `end - 1`. Unless it starts with the source, the one before it has been stored.
struct Segment {
  Declarations steps;
  int first, end;

  /// Of the values that step `step` gets.
  constexpr Lineage lineage_before(int step) const {
    Lineage lineage = first > 0 || steps[0].traits.in_memory ? Lineage::of_memory() : Lineage{};
    for (int i = max(first, 1); i < step; ++i) {
      const StepTraits& traits = steps[i].traits;
      lineage =
          traits.footprint == Footprint::window
              ? lineage.after_window(traits.rows, traits.cols, steps[i - 1].gives.bytes, traits.built_in)
              : lineage.after(traits.footprint);
    }
    return lineage;
  }

  /// The first of the windows and point operations that end it. Only those can work on tiles.
  constexpr int first_on_tiles() const {
    int step = end;
    while (step > max(first, 1) && (steps[step - 1].traits.footprint == Footprint::point ||
                                    steps[step - 1].traits.footprint == Footprint::window))
      --step;
    return step;
  }

  /// Whether that step is a window whose input goes into a tile, if it is one of those.
  constexpr bool needs_tile(int step) const {
    const StepTraits& traits = steps[step].traits;
    return traits.footprint == Footprint::window &&
           lineage_before(step).window_needs_tile(traits.rows, traits.cols, traits.built_in);
  }

  /// The step before the point operations that end it.
  constexpr int core() const {
    int step = end - 1;
    while (step >= max(first, 1) && steps[step].traits.footprint == Footprint::point) --step;
    return step;
  }

  /// Whether that step picks from a separable filter. The three together are a resampling.
  constexpr bool picks_from_filter(int step) const {
    const auto is_sum = [&](int place) { return steps[place].traits.role == Role::weighted_sum; };
    return step - 2 >= max(first, 1) && steps[step].traits.role == Role::nearest && is_sum(step - 1) &&
           steps[step - 1].traits.rows == 1 && is_sum(step - 2) && steps[step - 2].traits.cols == 1;
  }
};

struct Kernel {
  Scheme scheme = Scheme::patches;
  /// The values of one thread, or of one block's tile. The launch may change those of a step's own scheme.
  int rows = 1, cols = 4;
  int shared_bytes = 0;
};

/// What the tiles of a segment's windows take, if its last step gives that many values.
constexpr int shared_bytes_for(const Segment& segment, int rows, int cols) {
  int bytes = 0;
  for (int step = segment.end - 1; step >= segment.first_on_tiles(); --step) {
    if (!segment.needs_tile(step)) continue;
    const StepTraits& traits = segment.steps[step].traits;
    rows = round_up(rows + traits.rows - 1, segment.lineage_before(step).patch_rows);
    cols = round_up(cols + traits.cols - 1, tile_run);
    bytes += round_up(rows * cols / tile_run * tile_run_bytes(segment.steps[step - 1].gives.bytes), 16);
  }
  return bytes;
}

/// It has no shared memory if the segment needs no tiles, or if none fit.
constexpr Kernel kernel_on_tiles(const Segment& segment) {
  struct Tile {
    int rows, cols, most_bytes;
  };
  // The largest tile that leaves room for several blocks on a multiprocessor; or else one that fits the
  // oldest GPU. The first three are for tiles with no rows of halo. Their widths include the halo, so that
  // no thread has a patch more than the others.
  constexpr Tile tiles[] = {{32, 256, 16 << 10}, {32, 128, 20 << 10}, {16, 128, 40 << 10}, {64, 64, 16 << 10},
                            {48, 64, 32 << 10},  {32, 64, 48 << 10},  {16, 32, 64 << 10},  {8, 16, 64 << 10}};
  int rows_of_halo = 0, cols_of_halo = 0;
  for (int step = segment.first_on_tiles(); step < segment.end; ++step) {
    if (!segment.needs_tile(step)) continue;
    rows_of_halo += segment.steps[step].traits.rows - 1;
    cols_of_halo += round_up(segment.steps[step].traits.cols - 1, tile_run);
  }
  for (const Tile& tile : std::span{tiles}.subspan(rows_of_halo > 0 || cols_of_halo > 64 ? 3 : 0)) {
    const int cols = tile.cols > 64 ? tile.cols - cols_of_halo : tile.cols;
    if (const int bytes = shared_bytes_for(segment, tile.rows, cols); bytes <= tile.most_bytes)
      return {Scheme::tiles, tile.rows, cols, bytes};
  }
  return {};
}

/// For a kernel with only point operations after step `core`. It is in patches unless that step has a scheme.
constexpr Kernel kernel_around(const Segment& segment, int core) {
  const Declaration& step = segment.steps[core];
  if (step.traits.scheme == Scheme::resampling || segment.picks_from_filter(core))
    return {.scheme = Scheme::resampling, .shared_bytes = resampling_bytes};
  if (step.traits.scheme != Scheme::turning) return {step.traits.scheme};
  const int side = step.gives.bytes <= 2 && segment.lineage_before(core).in_memory ? 8 : 4;
  return {Scheme::turning, side, side};
}

/// What takes the place of a kernel under `Scheme::resampling` if its images are halved. It is in patches if
/// there is no such kernel.
constexpr Kernel halving_kernel(const Segment& segment) {
  const int core = segment.core();
  if (segment.steps[core].traits.role == Role::area && segment.lineage_before(core).in_memory)
    return {Scheme::halving, area_halving_tile.height, area_halving_tile.width};
  const PixelType& pixel = segment.steps[core].gives;
  if (!segment.picks_from_filter(core) || !segment.lineage_before(core - 2).in_memory ||
      segment.steps[core - 2].traits.rows == 1 || pixel.channels > 4)
    return {};
  const int taps = segment.steps[core - 1].traits.cols;
  const PatchSize tile = halving_tile(taps);
  return {Scheme::halving, tile.height, tile.width,
          tile.height * divide_up(2 * tile.width + taps - 1, tile_run) * tile_run_bytes(pixel.bytes)};
}

constexpr Kernel choose_kernel(const Segment& segment, const Ending& ending) {
  if (const Kernel tiled = kernel_on_tiles(segment); ending.takes_tiles && tiled.shared_bytes > 0)
    return tiled;

  const int core = segment.core();
  const Lineage lineage = segment.lineage_before(segment.end);
  if (ending.takes_tiles && ending.rows_at_once == 1 && core >= max(segment.first, 1)) {
    if (const Kernel own = kernel_around(segment, core); own.scheme != Scheme::patches) return own;
    if (segment.steps[core].traits.rows > 1 && !segment.needs_tile(core)) return {.rows = lineage.patch_rows};
  }
  if (lineage.gathers) return {Scheme::stacks, ending.rows_at_once};
  // A resize has taps to share between two rows, if it has the registers.
  if (lineage.resamples) return {.rows = lineage.converts ? ending.rows_at_once : 2};
  // A row of a patch is best stored with up to 16 bytes. Longer ones put the stores of a warp on too many
  // cache lines, so a thread gets its share of small pixels from a second row.
  if (ending.rows_at_once == 2)
    return {.rows = 2, .cols = lineage.in_memory && ending.element_bytes == 1 ? 8 : 4};
  if (ending.element_bytes <= 2) return {.cols = 16 / ending.element_bytes};
  return {.rows = ending.element_bytes == 3 && lineage.window_area == 1 ? 2 : 1};
}

}  // namespace isogrid::detail
