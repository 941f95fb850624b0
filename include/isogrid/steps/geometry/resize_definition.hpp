#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/core/rect.hpp"
#include "isogrid/steps/geometry/axis_scale.hpp"

namespace isogrid::detail {

/// The size to resize to, with what can be worked out from it alone.
struct ResizeTarget {
  Size size;
  AxisScale::Output x, y;

  ISOGRID_HD ResizeTarget() : ResizeTarget{Size{}} {}
  ISOGRID_HD explicit ResizeTarget(Size target) : size{target}, x{target.width}, y{target.height} {}

  // As the targets of sizes_definition.hpp have them.
  ISOGRID_HD ISOGRID_INLINE static Index input_item(Index item) { return item; }
  ISOGRID_HD ISOGRID_INLINE ResizeTarget of(Index, Index, Index) const { return *this; }
};

/// What the images of all the ways to resize have in common.
template <class Input>
struct Scaled {
  static constexpr Lineage lineage = Input::lineage.after(Footprint::resample);

  Input input;
  int width, height;
  AxisScale x, y;

  ISOGRID_HD ISOGRID_INLINE Scaled(const Input& image, const ResizeTarget& target)
      : input{image},
        width{target.size.width},
        height{target.size.height},
        x{static_cast<int>(image.cols()), target.x},
        y{static_cast<int>(image.rows()), target.y} {}

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }
};

/// Bilinear: along the two rows first, then between them.
template <class Input>
struct Resized : Scaled<Input> {
  using Value = WithChannel<typename Input::Value, float>;
  static constexpr Offers offers = Offers::runs;
  using Scaled<Input>::input, Scaled<Input>::x, Scaled<Input>::y;

  /// A row of no weight is not read. At odd whole ratios that is every second one.
  ISOGRID_HD ISOGRID_INLINE LinearTap rows_under(Index row) const {
    const LinearTap tap = y.linear(static_cast<int>(row));
    return {tap.first, tap.weight > 0 ? tap.second : tap.first, tap.weight};
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const LinearTap down = rows_under(row), across = x.linear(static_cast<int>(col));
    const auto blend = [&](int input_row) {
      return lerp_pixels(input.at(input_row, across.first), input.at(input_row, across.second),
                         across.weight);
    };
    return lerp_pixels(blend(down.first), blend(down.second), down.weight);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    if (static_cast<int>(input.cols()) < 2) return false;
    return has_blends(
        input,
        {y.linear(static_cast<int>(area.top)).first, x.adjacent(static_cast<int>(area.left)).first,
         y.linear(static_cast<int>(area.bottom)).second, x.adjacent(static_cast<int>(area.right)).first + 1});
  }

  /// Reads each pair of neighbours with one wide load.
  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    const LinearTap down = rows_under(row);
    const auto along = [&](int input_row, int i) {
      const AdjacentTap across = x.adjacent(static_cast<int>(col) + i);
      return blend_of(input, input_row, across.first, across.weight);
    };
    // Loads of the same row hit the cache, so the branch only pays where pixels take converting.
    if constexpr (Input::lineage.converts)
      if (down.first == down.second)
        return make_run<N>([&](int i) {
          const Value only = along(down.first, i);
          return lerp_pixels(only, only, down.weight);
        });
    return make_run<N>(
        [&](int i) { return lerp_pixels(along(down.first, i), along(down.second, i), down.weight); });
  }
};

template <class Input>
ISOGRID_HD ISOGRID_INLINE Resized<Input> resized(const Input& input, const ResizeTarget& target) {
  return {{input, target}};
}

/// The methods of `resize` are empty types, each with its image.
struct Bilinear {
  static constexpr StepTraits traits{.name = "resize linear",
                                     .footprint = Footprint::resample,
                                     .cost = 14,
                                     .role = Role::bilinear,
                                     .sizing = Sizing::uniform,
                                     .taps = 4,
                                     .works_in_floats = true};

  template <class Input>
  using Image = Resized<Input>;
};

template <class Method, class Targets = ResizeTarget>
struct Resizing {
  Targets targets;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    const auto input = before.image(targets.input_item(item));
    return typename Method::template Image<decltype(before.image(item))>{
        {input, targets.of(item, input.rows(), input.cols())}};
  }
};

}  // namespace isogrid::detail
