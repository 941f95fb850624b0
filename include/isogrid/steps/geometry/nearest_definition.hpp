#pragma once

#include "isogrid/steps/geometry/resize_definition.hpp"

namespace isogrid::detail {

/// The input pixel under an output pixel's center, or under its upper left corner.
template <bool Centered>
ISOGRID_HD ISOGRID_INLINE int nearest_pixel(const AxisScale& scale, Index index, int output_length) {
  if constexpr (Centered) return scale.pixel_under(2 * index + 1, output_length);
  // OpenCV's own steps. Their rounding sometimes falls short of a corner that lies on an edge.
  const double step = 1 / (static_cast<double>(output_length) / (scale.last() + 1));
  return min(static_cast<int>(static_cast<double>(index) * step), scale.last());
}

template <class Input, bool Centered>
struct Picked : Scaled<Input> {
  static constexpr Offers offers = Offers::single_values;
  using Value = typename Input::Value;

  ISOGRID_HD ISOGRID_INLINE int input_row(Index row) const {
    return nearest_pixel<Centered>(this->y, row, this->height);
  }
  ISOGRID_HD ISOGRID_INLINE int input_col(Index col) const {
    return nearest_pixel<Centered>(this->x, col, this->width);
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return this->input.at(input_row(row), input_col(col));
  }
};

template <bool Centered>
struct ByPicking {
  static constexpr StepTraits traits{.name = Centered ? "resize nearest" : "resize nearest_floor",
                                     .footprint = Footprint::resample,
                                     .cost = 8,
                                     .role = Role::nearest,
                                     .sizing = Sizing::uniform};

  template <class Input>
  using Image = Picked<Input, Centered>;
};

}  // namespace isogrid::detail
