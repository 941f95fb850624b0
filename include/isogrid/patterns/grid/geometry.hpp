#pragma once

#include "isogrid/patterns/grid/patches.hpp"
#include "isogrid/steps/geometry/cubic_definition.hpp"
#include "isogrid/steps/geometry/orient_definition.hpp"
#include "isogrid/steps/geometry/warp_definition.hpp"

// The schemes of cubic resizes, turns and warps, in which each thread works alone. The area that it gets
// starts inside the image, and may end beyond it.
namespace isogrid::detail {

template <class Input, class Output>
ISOGRID_HD ISOGRID_INLINE void put_cubic(const CubicResized<Input>& image, const Output& output, Index top,
                                         Index left, int rows) {
  using Row = Run<typename CubicResized<Input>::Value, tile_run>;
  constexpr int taps = CubicTaps::count;
  const auto across = make_run<tile_run>(
      [&](int i) { return CubicTaps{image.x, min(static_cast<int>(left) + i, image.width - 1)}; });
  const int bottom = static_cast<int>(min(top + rows, image.rows())) - 1;
  int next = CubicTaps{image.y, static_cast<int>(top)}.first;
  const bool has_runs =
      has_runs_inside(image.input, {image.y.clamped(next), across[0].first,
                                    image.y.clamped(CubicTaps{image.y, bottom}.first + taps - 1),
                                    across[tile_run - 1].first + taps - 1});
  const auto resampled = [&](int row) {
    if (!has_runs) return make_run<tile_run>([&](int i) { return image.along(row, across[i]); });
    if constexpr (Input::lineage.in_memory)
      prefetch_line(image.input.memory.address(image.y.clamped(row + 2), across[0].first));
    return make_run<tile_run>([&](int i) {
      const auto pixels = floats_of<taps>(image.input, image.y.clamped(row), across[i].first);
      return across[i].weighted_sum([&](int tap) { return pixels[tap]; });
    });
  };

  Run<Row, taps> kept{};  // The rows before `next`.
  ISOGRID_NO_UNROLL
  for (auto row = static_cast<int>(top); row <= bottom; ++row) {
    const CubicTaps down{image.y, row};
    ISOGRID_NO_UNROLL
    for (next = max(next, down.first); next < down.first + taps; ++next)
      kept = {kept[1], kept[2], kept[3], resampled(next)};
    put_run_up_to(image.cols(), output, row, left, make_run<tile_run>([&](int i) {
                    return down.weighted_sum([&](int tap) { return kept[tap][i]; });
                  }));
  }
}

template <int Side, class Input, class Output>
ISOGRID_HD ISOGRID_INLINE void put_turned(const Transposed<Input>& image, const Output& output, Index top,
                                          Index left) {
  const Index row = image.exchanged ? left : top, col = image.exchanged ? top : left;
  if (has_runs_inside(image.input, {row, col, row + Side - 1, col + Side - 1})) {
    const auto square = make_run<Side>([&](int i) { return run_of<Side>(image.input, row + i, col); });
    if (image.exchanged)
      unrolled<Side>(
          [&](int y) { output.put_run(top + y, left, make_run<Side>([&](int x) { return square[x][y]; })); });
    else
      unrolled<Side>([&](int y) { output.put_run(top + y, left, square[y]); });
    return;
  }
  ISOGRID_NO_UNROLL
  for (Index y = top; y < min(top + Side, image.rows()); ++y)
    put_run_up_to(image.cols(), output, y, left,
                  make_run<Side>([&](int x) { return image.at(y, min(left + x, image.cols() - 1)); }));
}

/// One run.
template <class Input, class Positions, class B, class Output>
ISOGRID_HD ISOGRID_INLINE void put_sampled(const Sampled<Input, Positions, B>& image, const Output& output,
                                           Index row, Index left) {
  if (left + tile_run <= image.cols() && has_runs(image.positions, {row, left, row, left + tile_run - 1})) {
    const auto positions = run_of<tile_run>(image.positions, row, left);
    if (image.can_blend(positions)) return output.put_run(row, left, image.blend_all(positions));
  }
  ISOGRID_NO_UNROLL
  for (Index col = left; col < min(left + tile_run, image.cols()); ++col)
    output.put(row, col, image.at(row, col));
}

}  // namespace isogrid::detail
