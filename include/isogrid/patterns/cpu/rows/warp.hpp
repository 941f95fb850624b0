#pragma once

#include <concepts>
#include <cstdint>
#include <limits>

#include "isogrid/chain/geometry/warp.hpp"
#include "isogrid/patterns/cpu/rows/reader.hpp"

namespace isogrid::detail {

/// Warps of packed bytes. One loop finds the cells, and SIMD code blends all that lie well inside the image.
/// The few others go by the definition.
template <class P, class Positions, class B>
  requires std::same_as<ChannelOf<P>, std::uint8_t> && (channels_of<P> <= 4)
class Reader<Sampled<Packed<P>, Positions, B>> {
  using Image = Sampled<Packed<P>, Positions, B>;
  using Value = typename Image::Value;

 public:
  static constexpr bool keeps_rows = true;

  Reader(const Image& image, InstructionSet set) : image_{image}, set_{set} {}

  PlanarPixels<Value> pixels(Index row, Index col, int count) {
    sample(row, col, count);
    return strip_.pixels();
  }

 private:
  /// The columns that the SIMD code's load of a pair covers.
  static constexpr int reach = divide_up(Cells::load_bytes, int{sizeof(P)});

  [[gnu::noinline]] void sample(Index row, Index col, int count) {
    const Packed<P>& input = image_.input;
    const bool addressable = input.cols() >= reach && input.rows() >= 2 &&
                             input.rows() * input.memory.pitch <= std::numeric_limits<int>::max();
    const int inside = addressable ? find_cells(row, col, count) : 0;
    if (inside > 0)
      simd_for(set_).sample_bytes(cells_, count, channels_of<P>, input.memory.first, input.memory.pitch,
                                  strip_.planes);
    if (inside == count) return;

    vectorized(set_, [=, this] {
      for (int i = 0; i < count; ++i) {
        if (inside > 0 && inside_[i] != 0) continue;
        const Value pixel = image_.at(row, col + i);
        unrolled<channels_of<P>>([&](int c) { strip_.planes[c * plane_stride + i] = channel(pixel, c); });
      }
    });
  }

  /// Returns how many lie inside. The others, and the padding, get the image's first pixel for a cell.
  int find_cells(Index row, Index col, int count) {
    int found = 0;
    vectorized(set_, [this, row, first = static_cast<int>(col), count, &found] {
      const Positions positions = image_.positions;
      const auto last_x = static_cast<unsigned>(image_.input.cols() - reach),
                 last_y = static_cast<unsigned>(image_.input.rows() - 2);
      const auto pitch = static_cast<unsigned>(image_.input.memory.pitch);
      int total = 0;
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        const Cell cell = cell_at(positions.at(row, first + i));
        const auto x = static_cast<unsigned>(cell.x), y = static_cast<unsigned>(cell.y);
        const int inside = static_cast<int>(x <= last_x) & static_cast<int>(y <= last_y);
        cells_.offset[i] = static_cast<int>(y * pitch + x * unsigned{sizeof(P)}) & -inside;
        cells_.right[i] = cell.right;
        cells_.down[i] = cell.down;
        inside_[i] = inside;
        total += inside;
      }
      found = total;
    });
    for (int i = count; i % LinearTaps::group != 0; ++i)
      cells_.offset[i] = 0, cells_.right[i] = cells_.down[i] = 0;
    return found;
  }

  const Image& image_;
  InstructionSet set_;
  Cells cells_;
  int inside_[strip_length];
  Strip<Value> strip_;
};

}  // namespace isogrid::detail
