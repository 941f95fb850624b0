#pragma once

#include <cstdint>

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/shape.hpp"
#include "isogrid/ops/operation.hpp"
#include "isogrid/patterns/grid/divisor.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"

namespace isogrid::detail {

/// Gives each thread a patch: the same run of adjacent values in a few rows. The patches of an image are
/// numbered in row-major order along x, so that no lanes idle at the end of a row; the items of a batch lie
/// along y and z.
struct PatchLayout {
  Index items, rows, cols;
  std::uint32_t patches_per_image;
  Divisor patches_across;

  /// For a shape that is not empty. Throws ShapeError past 2^31 - 1 patches in an image, or 65535^2 items.
  PatchLayout(const Shape& shape, Size patch);

  Grid grid() const;
};

template <class Plan, class Sink, int Rows, int Cols>
struct TransformBody {
  static constexpr bool starts_early = true;

  PatchLayout layout;
  Sink sink;
  Plan plan;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    const auto index = static_cast<std::uint32_t>(t.block_idx().x) * t.block_dim().x + t.thread_idx().x;
    const Index item = static_cast<std::uint32_t>(t.block_idx().z) * t.grid_dim().y + t.block_idx().y;
    if (index >= layout.patches_per_image || item >= layout.items) return;
    const std::uint32_t down = layout.patches_across.quotient(index),
                        across = index - down * layout.patches_across.value();
    const Index top = Index{down} * Rows, left = Index{across} * Cols;
    const Area patch{top, left, top + Rows - 1, left + Cols - 1};

    const auto image = plan.image(item);
    const auto output = sink.image(item);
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
};

template <class Exec, class Plan, class Sink>
void transform_on_grid(const Exec& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  static_assert(
      travels_as_bytes<Plan> && travels_as_bytes<Sink>,
      "isogrid: an operation that runs on Cuda or Emulator must be trivially copyable; let it hold a View, "
      "not a container");
  // One wide store a thread is best for a chain that only streams. One that resamples has taps to share
  // between rows.
  constexpr int rows = resamples<decltype(plan.image(0))>() ? 2 : 1;
  constexpr int cols = rows == 1 && sizeof(typename decltype(sink.image(0))::Channel) == 1 ? 16 : 4;
  const PatchLayout layout{shape, {.width = cols, .height = rows}};
  launch_grid(exec, "transform", layout.grid(), TransformBody<Plan, Sink, rows, cols>{layout, sink, plan});
}

}  // namespace isogrid::detail
