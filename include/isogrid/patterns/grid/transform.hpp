#pragma once

#include <cstdint>

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/shape.hpp"
#include "isogrid/ops/operation.hpp"
#include "isogrid/patterns/grid/divisor.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"

namespace isogrid::detail {

/// Gives each thread one run of adjacent values. The runs of an image are numbered in row-major order along
/// x, so that no lanes idle at the end of a row; the items of a batch lie along y and z.
struct RunLayout {
  Index items, cols;
  std::uint32_t runs_per_image;
  Divisor runs_per_row;

  /// For a shape that is not empty. Throws ShapeError past 2^31 - 1 runs in an image, or 65535^2 items.
  RunLayout(const Shape& shape, int run_length);

  Grid grid() const;
};

template <class Plan, class Sink, int RunLength>
struct TransformBody {
  RunLayout layout;
  Sink sink;
  Plan plan;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    const auto index = static_cast<std::uint32_t>(t.block_idx().x) * t.block_dim().x + t.thread_idx().x;
    const Index item = static_cast<std::uint32_t>(t.block_idx().z) * t.grid_dim().y + t.block_idx().y;
    if (index >= layout.runs_per_image || item >= layout.items) return;
    const std::uint32_t row = layout.runs_per_row.quotient(index);
    const Index col = Index{index - row * layout.runs_per_row.value()} * RunLength,
                last = col + RunLength - 1;

    const auto image = plan.image(item);
    const auto output = sink.image(item);
    if (last < layout.cols && has_runs(image, {row, col, row, last})) {
      output.put_run(row, col, run_of<RunLength>(image, row, col));
    } else {
      ISOGRID_NO_UNROLL
      for (Index i = col; i <= last && i < layout.cols; ++i) output.put(row, i, image.at(row, i));
    }
  }
};

template <class Exec, class Plan, class Sink>
void transform_on_grid(const Exec& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  static_assert(
      travels_as_bytes<Plan>,
      "isogrid: an operation that runs on Cuda or Emulator must be trivially copyable; let it hold a View, "
      "not a container");
  // Enough for 16-byte stores of floats, and 8-byte stores of anything. Longer runs cost more registers than
  // they gain.
  constexpr int run_length = sizeof(typename decltype(sink.image(0))::Channel) == 1 ? 8 : 4;
  const RunLayout layout{shape, run_length};
  launch_grid(exec, "transform", layout.grid(), TransformBody<Plan, Sink, run_length>{layout, sink, plan});
}

}  // namespace isogrid::detail
