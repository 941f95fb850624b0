#pragma once

#include <array>

#include "isogrid/planner/kernels.hpp"

// The time that a kernel takes, in instructions of one thread. The figures are an H100's. They only have to
// rank plans, and where they are in doubt they favor storing, which is never slower than separate calls.
namespace isogrid::detail {

/// How much there is of a step's result.
struct Volume {
  double values = 0;       ///< In the whole batch.
  double taps = 1;         ///< The input values that each reads.
  double shared_taps = 1;  ///< The same under the step's own scheme, where neighbors share them.
};

using Volumes = std::array<Volume, max_steps>;

/// The GPU runs about ten instructions while it moves a byte, and this many while it starts a kernel.
inline constexpr double cost_of_byte = 10, cost_of_launch = 6e7;
inline constexpr double cost_of_load = 3;

/// Whether a step asks for its input one value at a time, each with its own address and test for the border.
constexpr bool reads_single_values(const StepTraits& traits, const Lineage& after) {
  if (traits.footprint == Footprint::window) return !after.windows_are_small();
  if (traits.mirrors) return after.resamples;
  if (traits.footprint == Footprint::gather) return traits.taps > 4;
  return traits.transposes || (traits.footprint == Footprint::resample && traits.role != Role::bilinear);
}

/// A built-in step that does much arithmetic on each value by itself.
constexpr bool is_heavy_on_points(const StepTraits& traits) {
  return traits.built_in && traits.cost >= 6 &&
         (traits.footprint == Footprint::point || traits.needs_statistics);
}

/// The instructions for one channel of one value.
constexpr double cost_of_value(const StepTraits& traits, const Volume& volume, double slowdown) {
  if (traits.taps == 0) return traits.cost * volume.taps;
  // Under a filter, a crop or a pad tests the border anew for each tap.
  return max(traits.cost, traits.footprint == Footprint::address && slowdown >= 2 ? 4 : 0);
}

/// The step whose taps the kernel's scheme shares between values, or -1.
constexpr int step_that_shares_taps(const Segment& segment, const Kernel& kernel) {
  return kernel.scheme >= Scheme::resampling && kernel.scheme != Scheme::sampling ? segment.core() : -1;
}

/// A cubic resize loads a row's taps together only if no step lies between it and memory.
constexpr double cost_of_shared_tap(const Kernel& kernel, bool reads_input) {
  return kernel.scheme == Scheme::cubic && !reads_input ? 20 : 2;
}

/// Narrow tiles leave threads idle.
constexpr double slowdown_of(const Kernel& kernel) {
  if (kernel.scheme != Scheme::tiles || kernel.cols >= 64) return 1;
  return kernel.cols < 32 ? 3 : 1.5;
}

/// Of getting that many inputs, and of storing the results. The chain's own output costs the same in any
/// plan.
constexpr double cost_of_ends(const Segment& segment, const Volumes& volumes, double inputs,
                              double slowdown) {
  const Declarations steps = segment.steps;
  const int input = max(segment.first - 1, 0), last = segment.end - 1;
  const PixelType& read = steps[input].gives;
  const bool loads = segment.first > 0 || steps[0].traits.in_memory;
  const double work = inputs * slowdown * read.channels * (loads ? cost_of_load : steps[0].traits.cost);
  const double bytes_read = loads ? min(inputs, volumes[input].values) * read.bytes : 0;
  const double bytes_written =
      segment.end == std::ssize(steps) ? 0 : volumes[last].values * steps[last].gives.bytes;
  return work + cost_of_byte * (bytes_read + bytes_written);
}

/// Filling a tile takes many registers, and at a border it goes value by value.
constexpr double slowdown_on_tile(const StepTraits& traits, bool fills_tile) {
  return fills_tile && is_heavy_on_points(traits) ? 2.5 : 1;
}

constexpr double cost_of(const Segment& segment, const Volumes& volumes, const Ending& ending) {
  const Declarations steps = segment.steps;
  const Kernel kernel = choose_kernel(segment, ending);
  const bool has_tiles = kernel.scheme == Scheme::tiles;
  const int first_tiled = has_tiles ? segment.first_on_tiles() : segment.end;
  const bool tiles_resampled_values = has_tiles && segment.lineage_before(first_tiled).resamples;
  const int input = max(segment.first - 1, 0), sharing_step = step_that_shares_taps(segment, kernel);

  // From the last step back: how often each is computed, and how much slower than at its best.
  double computed = volumes[segment.end - 1].values, slowdown = slowdown_of(kernel), work = 0;
  double rows = kernel.rows, cols = kernel.cols;
  for (int step = segment.end - 1; step > input; --step) {
    const StepTraits& traits = steps[step].traits;
    if (step == sharing_step) {
      double reads = volumes[step].shared_taps;
      if (segment.picks_from_filter(step)) reads *= steps[step -= 2].traits.rows;
      work += computed * (8 + cost_of_shared_tap(kernel, step - 1 == input) * reads) *
              steps[step - 1].gives.channels;
      computed *= reads;
      slowdown *= 1.25;
      continue;
    }
    const double cost = cost_of_value(traits, volumes[step], slowdown);
    if (step < first_tiled && traits.rows > 1) slowdown *= 3;  // Its rows are not shared through a tile.
    if (step + 1 == first_tiled && tiles_resampled_values) slowdown *= 2;
    const double on_tile = slowdown_on_tile(traits, rows * cols > kernel.rows * kernel.cols);
    work += computed * slowdown * on_tile * cost * steps[step - 1].gives.channels;
    if (step >= first_tiled && !segment.needs_tile(step)) {
      computed *= (traits.rows + 3) / 4.0;  // The rows of a patch share their loads.
    } else if (step >= first_tiled) {
      computed *= (rows + traits.rows - 1) * (cols + traits.cols - 1) / (rows * cols);
      rows += traits.rows - 1;
      cols += traits.cols - 1;
    } else {
      computed *= volumes[step].taps * traits.rows * traits.cols;
      if (reads_single_values(traits, segment.lineage_before(step + 1))) slowdown *= 2;
    }
    // A step that another one calls shares its registers, and loses its own launch shape.
    if (traits.footprint >= Footprint::window && traits.rows == 1) slowdown *= 1.25;
  }
  return cost_of_launch + work + cost_of_ends(segment, volumes, computed, slowdown);
}

}  // namespace isogrid::detail
