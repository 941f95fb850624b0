#pragma once

#include "isogrid/steps/geometry/detections.hpp"
#include "isogrid/steps/geometry/letterbox_definition.hpp"
#include "isogrid/steps/geometry/pad.hpp"
#include "isogrid/steps/geometry/resize.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError unless both the input and the size have pixels.
Shape shape_after_letterbox(const Shape& input, Size size);

Recipe letterbox_stage(const LetterboxFit& fit, CpuBorder fill);

template <class Fill>
struct Letterbox : Interpolating<Fill> {
  static constexpr StepTraits traits{.name = "letterbox",
                                     .footprint = Footprint::resample,
                                     .cost = 14,
                                     .channels = channels_with<Fill>,
                                     .sizing = Sizing::uniform,
                                     .taps = 4,
                                     .works_in_floats = true};

  Letterboxing<Fill> definition;

  Shape shape(const Shape& input) {
    Shape output = shape_after_letterbox(input, definition.fit.size());
    if (input.uniform() && !input.empty()) definition.fit.share(input.rows(), input.cols());
    return output;
  }

  Letterboxing<Fill> bind(Binding&) const { return definition; }

  template <class Input>
  static Recipe cpu_stage(const Letterboxing<Fill>& letterbox) {
    return letterbox_stage(letterbox.fit, cpu_border<WithChannel<Input, float>>(letterbox.fill));
  }
};

}  // namespace detail

/// A bilinear resize that keeps the aspect, to floats, with `fill` in the rest of the output.
template <detail::Pixel Fill = int>
detail::Letterbox<Fill> letterbox(Size size, Fill fill = 0, Placement placement = Placement::center) {
  return {{}, {{size, placement}, fill}};
}

/// The same by any method of `resize`, to the type that the method gives.
template <detail::Pixel Fill, class Method>
auto letterbox(Size size, Fill fill, Placement placement, Method method) {
  return isogrid::resize(fit_within(size, Rounding::half_up), method) |
         isogrid::pad_to(size, fill, placement);
}

}  // namespace isogrid
