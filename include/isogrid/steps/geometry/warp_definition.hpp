#pragma once

#include "isogrid/chain/border_definition.hpp"
#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/chain/packed_image.hpp"
#include "isogrid/steps/geometry/cubic_definition.hpp"
#include "isogrid/steps/geometry/matrices.hpp"

namespace isogrid::detail {

/// The upper left of the four pixels around a position, and the weights of the others.
struct Cell {
  int x, y;
  float right, down;
  bool valid;  ///< Not for a NaN, or a position further out than any image is large.
};

inline constexpr float furthest_position = 0x1p30f;

ISOGRID_HD ISOGRID_INLINE Cell cell_at(Vec<float, 2> position) {
  const bool x_valid = abs(position[0]) < furthest_position, y_valid = abs(position[1]) < furthest_position;
  const float x = select(x_valid, position[0], -2.0f), y = select(y_valid, position[1], -2.0f);
  return {static_cast<int>(floor(x)), static_cast<int>(floor(y)), x - floor(x), y - floor(y),
          x_valid && y_valid};
}

/// Below this, adding it drops the fraction of a float.
inline constexpr float no_fraction = 0x1p23f;

/// The same, for a position from 0 to under `no_fraction`. A GPU adds eight times as fast as it converts.
ISOGRID_HD ISOGRID_INLINE Cell cell_inside(Vec<float, 2> position) {
#ifdef __CUDA_ARCH__
  const float x = __fadd_rd(position[0], no_fraction), y = __fadd_rd(position[1], no_fraction);
#else
  const float x = floor(position[0]) + no_fraction, y = floor(position[1]) + no_fraction;
#endif
  const int zero = bit_cast<int>(float{no_fraction});
  return {bit_cast<int>(x) - zero, bit_cast<int>(y) - zero,
          unfused_difference(position[0], unfused_difference(x, no_fraction)),
          unfused_difference(position[1], unfused_difference(y, no_fraction)), true};
}

/// Bilinear samples of the input, where `positions.at(row, col)` says.
template <class Input, class Positions, class B>
struct Sampled {
  using Value = WithChannel<typename Input::Value, float>;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::gather);
  static constexpr Offers offers = Offers::runs;

  Input input;
  Positions positions;
  B border;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return positions.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return positions.cols(); }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const Cell cell = cell_at(positions.at(row, col));
    if (!cell.valid) return saturate_cast<float>(blank<typename Input::Value>(border));
    const auto along = [&](int y) {
      return lerp_pixels(bordered_at(input, y, cell.x, border), bordered_at(input, y, cell.x + 1, border),
                         cell.right);
    };
    return lerp_pixels(along(cell.y), along(cell.y + 1), cell.down);
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    return blend_all(make_run<N>([&](int i) { return positions.at(row, col + i); }));
  }

  /// Goes through every position, so it is for the small areas of one thread.
  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    const auto row_has_runs = [&](Index row) {
      return can_blend(make_run<4>([&](int i) { return positions.at(row, min(area.left + i, area.right)); }));
    };
    return area.bottom - area.top <= 1 && area.right - area.left <= 3 && row_has_runs(area.top) &&
           (area.bottom == area.top || row_has_runs(area.bottom));
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE bool can_blend(const Run<Vec<float, 2>, N>& all) const {
    // As unsigned integers, positive floats keep their order, and NaNs and negative ones lie above them all.
    using Bits = Vec<std::uint32_t, 2>;
    Bits low{~0U, ~0U}, high{};
    unrolled<N>([&](int i) {
      const auto bits = bit_cast<Bits>(all[i]);
      unrolled<2>([&](int axis) {
        low[axis] = min(low[axis], bits[axis]);
        high[axis] = max(high[axis], bits[axis]);
      });
    });
    if (max(high[0], high[1]) >= bit_cast<std::uint32_t>(float{no_fraction})) return false;
    const Cell first = cell_inside(bit_cast<Vec<float, 2>>(low)),
               last = cell_inside(bit_cast<Vec<float, 2>>(high));
    const Area cells{first.y, first.x, last.y + 1, last.x + 1};
    return cells.bottom < input.rows() && cells.right < input.cols() && has_blends(input, cells);
  }

  /// Only if `can_blend`. It looks at all the cells before it loads any, so that their loads overlap.
  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> blend_all(const Run<Vec<float, 2>, N>& all) const {
    const auto cells = make_run<N>([&](int i) { return cell_inside(all[i]); });
    return make_run<N>([&](int i) {
      const Cell& cell = cells[i];
      return lerp_pixels(blend_of(input, cell.y, cell.x, cell.right),
                         blend_of(input, cell.y + 1, cell.x, cell.right), cell.down);
    });
  }
};

/// How a warp or a remap makes a value of the pixels around a position.
enum class Sampling { linear, nearest, cubic };

/// Of the pixel at `whole` and the next. A tie goes to the even one, as in OpenCV.
ISOGRID_HD ISOGRID_INLINE int nearer_of(int whole, float past) {
  return whole + static_cast<int>(either(past > 0.5f, both(past == 0.5f, (whole & 1) != 0)));
}

/// Samples that are not bilinear.
template <class Input, class Positions, class B, Sampling How>
struct SampledBy {
  using Value = std::conditional_t<How == Sampling::nearest, typename Input::Value,
                                   WithChannel<typename Input::Value, float>>;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::gather);
  static constexpr Offers offers = Offers::single_values;

  Input input;
  Positions positions;
  B border;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return positions.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return positions.cols(); }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const Cell cell = cell_at(positions.at(row, col));
    if (!cell.valid) return saturate_cast<ChannelOf<Value>>(blank<typename Input::Value>(border));
    if constexpr (How == Sampling::nearest)
      return bordered_at(input, nearer_of(cell.y, cell.down), nearer_of(cell.x, cell.right), border);
    else
      return cubic({cell.y, cell.down}, {cell.x, cell.right});
  }

 private:
  /// Along the four rows first, then between them.
  ISOGRID_HD ISOGRID_INLINE Value cubic(const CubicTaps& down, const CubicTaps& across) const {
    constexpr int taps = CubicTaps::count;
    if constexpr (Input::lineage.in_memory || Input::offers == Offers::blends)
      if (has_runs_inside(input, {down.first, across.first, down.first + taps - 1, across.first + taps - 1}))
        return down.weighted_sum([&](int y) {
          const auto pixels = floats_of<taps>(input, down.first + y, across.first);
          return across.weighted_sum([&](int x) { return pixels[x]; });
        });
    // Real loops, so that the steps before it are not inlined sixteen times.
    Value sum{};
    ISOGRID_NO_UNROLL
    for (int y = 0; y < taps; ++y) {
      Value along{};
      ISOGRID_NO_UNROLL
      for (int x = 0; x < taps; ++x)
        along = add_weighted(along, bordered_at(input, down.first + y, across.first + x, border),
                             across.weight(x));
      sum = add_weighted(sum, along, down.weight(y));
    }
    return sum;
  }
};

template <class Input, class Positions, class B, Sampling How>
using Samples = std::conditional_t<How == Sampling::linear, Sampled<Input, Positions, B>,
                                   SampledBy<Input, Positions, B, How>>;

/// The positions that a matrix gives, as an image.
template <class Matrix>
struct Projected {
  using Value = Vec<float, 2>;
  static constexpr Offers offers = Offers::single_values;

  Matrix matrix;
  int width, height;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }
  ISOGRID_HD ISOGRID_INLINE Vec<float, 2> at(Index row, Index col) const {
    return matrix(static_cast<float>(static_cast<int>(col)), static_cast<float>(static_cast<int>(row)));
  }
};

template <class M>
concept WarpMatrix = std::same_as<M, Affine> || std::same_as<M, Perspective>;

template <class Matrix, class B, Sampling How = Sampling::linear>
struct Warping {
  BoundPairs<Matrix> matrices;
  Size size;
  B border;
  bool one_matrix;

  ISOGRID_HD ISOGRID_INLINE Projected<Matrix> positions(Index item) const {
    return {matrices.entries[one_matrix ? 0 : item], size.width, size.height};
  }

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Samples<decltype(before.image(item)), Projected<Matrix>, B, How>{
        before.image(matrices.input_item(item)), positions(item), border};
  }
};

using PositionMap = Packed<Vec<float, 2>>;

template <class B, Sampling How = Sampling::linear>
struct Remapping {
  PositionMap positions;
  B border;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Samples<decltype(before.image(item)), PositionMap, B, How>{before.image(item), positions, border};
  }
};

}  // namespace isogrid::detail
