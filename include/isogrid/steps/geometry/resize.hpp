#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/steps/geometry/cubic_definition.hpp"
#include "isogrid/steps/geometry/filters_definition.hpp"
#include "isogrid/steps/geometry/nearest_definition.hpp"
#include "isogrid/steps/geometry/pillow_definition.hpp"
#include "isogrid/steps/geometry/sizes.hpp"

namespace isogrid {

namespace detail {

Recipe bilinear_stage(Size size);
Recipe cubic_stage(Size size);
Recipe nearest_stage(Size size, bool centered);
Recipe filter_stage(Size size, FilterKind filter);
Recipe pillow_stage(Size size, int radius, bool may_start_down);

inline Recipe resize_stage(Size size, Bilinear) { return bilinear_stage(size); }
inline Recipe resize_stage(Size size, Bicubic) { return cubic_stage(size); }

template <bool Centered>
Recipe resize_stage(Size size, ByPicking<Centered>) {
  return nearest_stage(size, Centered);
}

template <class Filter>
Recipe resize_stage(Size size, ByFilter<Filter>) {
  return filter_stage(size, Filter::kind);
}

template <int Radius, bool MayStartDown>
Recipe resize_stage(Size size, ByPillow<Radius, MayStartDown>) {
  return pillow_stage(size, Radius, MayStartDown);
}

/// A method's stage for one size.
using StageOfSize = Recipe (*)(Size);

template <class Method>
inline constexpr StageOfSize stage_of_size = [](Size size) { return resize_stage(size, Method{}); };

inline Recipe resize_stage(const ResizeTarget& target, StageOfSize stage) { return stage(target.size); }
Recipe resize_stage(const TargetsByAspect& targets, StageOfSize stage);
Recipe resize_stage(const ListedTargets& targets, StageOfSize stage);

/// Only a stage of one size leaves its last blend to the loop after it.
constexpr StepTraits traits_of_resize(StepTraits method, Sizing sizing) {
  if (sizing != Sizing::uniform && method.role == Role::bilinear) method.role = Role::none;
  method.sizing = sizing;
  method.broadcasts = sizing == Sizing::ragged;
  return method;
}

template <class Method>
inline constexpr double radius_of = 0;

template <class Method>
  requires(Method::traits.taps == 0)
inline constexpr double radius_of<Method> = Method::radius;

/// Stands for a set of types in error messages.
struct ChannelsOfBytes;

template <class Method, class Sizes = OneSize>
struct Resize : Step {
  static constexpr StepTraits traits = traits_of_resize(Method::traits, Sizes::sizing);
  using Targets = decltype(std::declval<Sizes>().bind(std::declval<Binding&>()));

  using Takes = std::conditional_t<traits.role == Role::pillow, ChannelsOfBytes, AnyPixel>;
  template <class Value>
  static constexpr bool takes =
      Pixel<Value> && (traits.role != Role::pillow || std::same_as<ChannelOf<Value>, std::uint8_t>);
  template <class Value>
  using Gives = std::conditional_t<traits.works_in_floats, WithChannel<Value, float>, Value>;

  Sizes sizes;

  Shape shape(const Shape& input) { return sizes.shape(input); }

  static void declare(Node& node) { node.radius = radius_of<Method>; }

  Resizing<Method, Targets> bind(Binding& binding) const { return {sizes.bind(binding)}; }

  template <class Input>
  static Recipe cpu_stage(const Resizing<Method, Targets>& resize) {
    return resize_stage(resize.targets, stage_of_size<Method>);
  }
};

}  // namespace detail

// The second argument of `resize`. The two nearest rules keep the pixel's type; these others give floats.
inline constexpr detail::ByPicking<true> nearest{};
/// OpenCV's INTER_NEAREST, which shifts the image by up to half a pixel.
inline constexpr detail::ByPicking<false> nearest_floor{};
inline constexpr detail::Bilinear linear{};
inline constexpr detail::Bicubic cubic{};
inline constexpr detail::ByFilter<detail::AreaFilter> area{};
inline constexpr detail::ByFilter<detail::Antialiased<1>> linear_antialiased{};
inline constexpr detail::ByFilter<detail::Antialiased<2>> cubic_antialiased{};

// These take bytes, and give those of Pillow 13.
inline constexpr detail::ByPillow<1, true> pillow_bilinear{};
inline constexpr detail::ByPillow<2, true> pillow_bicubic{};
inline constexpr detail::ByPillow<3, true> pillow_lanczos{};
// The same for the versions before, which go along the rows first.
inline constexpr detail::ByPillow<1, false> pillow12_bilinear{};
inline constexpr detail::ByPillow<2, false> pillow12_bicubic{};
inline constexpr detail::ByPillow<3, false> pillow12_lanczos{};

/// Bilinear to floats, unless another method is named. Pixel centres lie at half-integers, as
/// in OpenCV and PyTorch, and positions clamp at the edge of the input: after a crop, that is the edge of the
/// box.
template <class Method = detail::Bilinear>
detail::Resize<Method> resize(Size size, Method = {}) {
  return {{}, {detail::ResizeTarget{size}}};
}

/// Each image to the size that keeps its aspect: `resize(shortest_edge(256))`.
template <std::same_as<KeptAspect> Rule, class Method = detail::Bilinear>
detail::Resize<Method, detail::SizesByAspect> resize(const Rule& rule, Method = {}) {
  return {{}, {{rule}}};
}

/// A batch with an item for each size of a vector, an array or a span, paired with images as the boxes of
/// `crop` are.
template <std::convertible_to<std::span<const Size>> Sizes, class Method = detail::Bilinear>
detail::Resize<Method, detail::SizeList> resize(const Sizes& sizes, Method = {}) {
  return {{}, detail::SizeList{sizes}};
}

}  // namespace isogrid
