#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/steps/geometry/cubic_definition.hpp"
#include "isogrid/steps/geometry/filters_definition.hpp"
#include "isogrid/steps/geometry/nearest_definition.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError for a negative size, and for an empty input unless the output is empty too.
Shape shape_after_resize(const Shape& input, Size size, std::string_view call);

Recipe bilinear_stage(Size size);
Recipe cubic_stage(Size size);
Recipe nearest_stage(Size size, bool centered);
Recipe filter_stage(Size size, FilterKind filter);

inline Recipe resize_stage(const Resizing<Bilinear>& resize) { return bilinear_stage(resize.target.size); }
inline Recipe resize_stage(const Resizing<Bicubic>& resize) { return cubic_stage(resize.target.size); }

template <bool Centered>
Recipe resize_stage(const Resizing<ByPicking<Centered>>& resize) {
  return nearest_stage(resize.target.size, Centered);
}

template <class Filter>
Recipe resize_stage(const Resizing<ByFilter<Filter>>& resize) {
  return filter_stage(resize.target.size, Filter::kind);
}

template <class Method>
struct Resize : Rearranging<> {
  static constexpr StepTraits traits = Method::traits;

  template <class Value>
  using Gives = std::conditional_t<traits.works_in_floats, WithChannel<Value, float>, Value>;

  ResizeTarget target;

  Shape shape(const Shape& input) const { return shape_after_resize(input, target.size, "resize"); }

  static void declare(Node& node) {
    if constexpr (traits.taps == 0) node.radius = Method::radius;
  }

  Resizing<Method> bind(Binding&) const { return {target}; }

  template <class Input>
  static Recipe cpu_stage(const Resizing<Method>& resize) {
    return resize_stage(resize);
  }
};

}  // namespace detail

// The second argument of `resize`. The two nearest rules keep the pixel's type; the others give floats.
inline constexpr detail::ByPicking<true> nearest{};
/// OpenCV's INTER_NEAREST, which shifts the image by up to half a pixel.
inline constexpr detail::ByPicking<false> nearest_floor{};
inline constexpr detail::Bicubic cubic{};
inline constexpr detail::ByFilter<detail::AreaFilter> area{};
inline constexpr detail::ByFilter<detail::Antialiased<1>> linear_antialiased{};
inline constexpr detail::ByFilter<detail::Antialiased<2>> cubic_antialiased{};

inline constexpr detail::Bilinear linear{};

/// Bilinear to floats, unless another method is named. Pixel centres lie at half-integers, as
/// in OpenCV and PyTorch, and positions clamp at the edge of the input: after a crop, that is the edge of the
/// box.
template <class Method = detail::Bilinear>
detail::Resize<Method> resize(Size size, Method = {}) {
  return {{}, detail::ResizeTarget{size}};
}

}  // namespace isogrid
