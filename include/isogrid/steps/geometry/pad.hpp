#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/steps/geometry/pad_definition.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError for a negative margin.
Shape shape_after_pad(const Shape& input, const Margins& margins);

Recipe pad_stage(const Margins& margins, CpuBorder border);

template <class B>
struct Pad : Rearranging<B> {
  static constexpr StepTraits traits{.name = "pad",
                                     .footprint = Footprint::address,
                                     .cost = 2,
                                     .channels = channels_with<B>,
                                     .mirrors = !Pixel<B>};

  Padding<B> definition;

  Shape shape(const Shape& input) const { return shape_after_pad(input, definition.margins); }

  Padding<B> bind(Binding&) const { return definition; }

  template <class Input>
  static Recipe cpu_stage(const Padding<B>& pad) {
    return pad_stage(pad.margins, cpu_border<Input>(pad.border));
  }
};

}  // namespace detail

template <detail::BorderRule B = int>
detail::Pad<B> pad(Margins margins, B border = 0) {
  return {{}, {margins, border}};
}

}  // namespace isogrid
