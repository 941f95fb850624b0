#pragma once

#include <type_traits>

#include "isogrid/chain/shape.hpp"
#include "isogrid/executors/cpu.hpp"
#include "isogrid/patterns/cpu/rows/readers.hpp"
#include "isogrid/patterns/cpu/rows/writer.hpp"
#include "isogrid/patterns/cpu/scratch.hpp"

namespace isogrid::detail {

/// Cuts a batch into tiles, each a few rows of one strip, and numbers them in row-major order.
class Tiling {
 public:
  Tiling(const Shape& shape, Index tile_rows, Index tile_cols = strip_length)
      : rows_{shape.rows()},
        cols_{shape.cols()},
        tile_rows_{tile_rows},
        tile_cols_{tile_cols},
        across_{divide_up(cols_, tile_cols)},
        per_item_{across_ * divide_up(rows_, tile_rows)} {}

  Index per_item() const { return per_item_; }

  /// The tiles that hold about so many pixels. Short rows cost as much as those of 64.
  Index holding(Index pixels) const {
    return divide_up(pixels, min(rows_, tile_rows_) * clamp(cols_, 64, tile_cols_));
  }

  /// Calls `visit(row, col, count)` for the strips of tiles `begin` to `end` of one item.
  template <class Visit>
  void each_strip(Index begin, Index end, const Visit& visit) const {
    Index top = begin / across_ * tile_rows_, col = begin % across_ * tile_cols_;
    for (Index tile = begin; tile < end; ++tile) {
      const auto count = static_cast<int>(min(cols_ - col, tile_cols_));
      for (Index row = top; row < min(top + tile_rows_, rows_); ++row) visit(row, col, count);
      col += tile_cols_;
      if (col >= cols_) {
        col = 0;
        top += tile_rows_;
      }
    }
  }

 private:
  Index rows_, cols_, tile_rows_, tile_cols_, across_, per_item_;
};

template <class Plan, class Sink>
void transform_on_cpu(const Cpu& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  // Before CUDA 12.6, nvcc garbles the member types of a bare decltype.
  using Image = std::remove_cvref_t<decltype(plan.image(0))>;
  using Output = std::remove_cvref_t<decltype(sink.image(0))>;
  using Value = typename Image::Value;

  // An output that the last-level cache can hold is better left there for whoever reads it next.
  constexpr Index cacheable_bytes = Index{16} << 20;
  constexpr Index value_bytes = channels_of<Value> * sizeof(typename Output::Channel);
  const bool streaming = shape.items() * shape.rows() * shape.cols() > cacheable_bytes / value_bytes;

  const InstructionSet set = exec.instruction_set();
  // A tile leaves room in its strips for what stencils read on either side.
  constexpr int tile_cols = strip_length - min(round_up(halo_of<Image>, 64), strip_length / 2);
  // Stencils start each tile by computing the rows above it.
  constexpr int kept_rows = halo_of<Image> > 0 ? 64 : 32,
                tile_rows = Reader<Image>::keeps_rows ? kept_rows : rows_at_once<Output>;
  const Tiling tiling{shape, tile_rows, tile_cols};
  const Index per_item = tiling.per_item();
  // Less than some tens of microseconds is not worth waking another thread for. A reader that keeps rows
  // spends several times as long on a pixel.
  const Index grain = tiling.holding(Reader<Image>::keeps_rows ? 1 << 13 : 1 << 16);
  parallel_for(exec, shape.items() * per_item, grain, [&](Index begin, Index end) {
    const Scratch<Writer<Output, Value>> writer{set, streaming};
    for (Index item = begin / per_item; item * per_item < end; ++item) {
      const Image image = plan.image(item);
      const Output output = sink.image(item);
      const Scratch<Reader<Image>> reader{image, set};
      const auto put = [&](Index row, Index col, int count) {
        // The processor does not foresee a walk down short pieces of rows.
        if (Reader<Image>::keeps_rows && !streaming && row + 2 < shape.rows())
          prefetch_strip<Value>(output, row + 2, col, count);
        writer->put(output, row, col, count, [&] { return reader->pixels(row, col, count); });
      };
      tiling.each_strip(max(begin - item * per_item, Index{0}), min(end - item * per_item, per_item), put);
    }
    if (streaming) simd_for(set).finish_streaming();
  });
}

}  // namespace isogrid::detail
