#pragma once

#include <cstddef>

#include "isogrid/core/integers.hpp"
#include "isogrid/planner/rewrites.hpp"

// The pass that picks the kernel and the launch shape for steps that run together on a grid.
namespace isogrid::detail {

/// What takes the values of a kernel's last step.
struct Ending {
  bool takes_tiles = true;  ///< A reduction asks for values in an order of its own.
  int rows_at_once = 1;
  int channel_bytes = 4;  ///< Of what it stores.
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
      lineage = traits.footprint == Footprint::window
                    ? lineage.after_window(traits.rows * traits.cols, steps[i - 1].gives.bytes)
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
};

struct Kernel {
  /// The values of one thread, or with `shared_bytes` of one block's tile.
  int rows = 1, cols = 4;
  int shared_bytes = 0;
  bool stacks_lanes = false;
};

/// What the tiles of a segment's windows take, if its last step gives that many values.
constexpr int shared_bytes_for(const Segment& segment, int rows, int cols) {
  int bytes = 0;
  for (int step = segment.end - 1; step >= segment.first_on_tiles(); --step) {
    const StepTraits& traits = segment.steps[step].traits;
    const Lineage input = segment.lineage_before(step);
    if (traits.footprint != Footprint::window || !input.window_needs_tile(traits.rows, traits.cols)) continue;
    rows = round_up(rows + traits.rows - 1, input.patch_rows);
    cols = round_up(cols + traits.cols - 1, tile_run);
    bytes += round_up(rows * cols * segment.steps[step - 1].gives.bytes, 16);
  }
  return bytes;
}

constexpr Kernel choose_kernel(const Segment& segment, const Ending& ending) {
  // The largest tile that leaves room for several blocks on a multiprocessor; or else one that fits the
  // oldest GPU.
  constexpr Kernel tiles[] = {{48, 64, 32 << 10}, {32, 64, 48 << 10}, {16, 32, 64 << 10}, {8, 16, 64 << 10}};
  for (const Kernel& tile : tiles) {
    const int bytes = ending.takes_tiles ? shared_bytes_for(segment, tile.rows, tile.cols) : 0;
    if (bytes > 0 && bytes <= tile.shared_bytes) return {tile.rows, tile.cols, bytes};
  }
  // One wide store a thread is best. A resize has taps to share between two rows, if it has the registers.
  const Lineage lineage = segment.lineage_before(segment.end);
  const int rows = lineage.resamples && !lineage.converts && !lineage.gathers ? 2 : ending.rows_at_once;
  const bool narrow = rows == 1 && !lineage.resamples && ending.channel_bytes == 1;
  return {.rows = rows, .cols = narrow ? 16 : 4, .stacks_lanes = lineage.gathers};
}

}  // namespace isogrid::detail
