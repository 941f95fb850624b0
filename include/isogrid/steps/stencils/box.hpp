#pragma once

#include "isogrid/steps/stencils/box_definition.hpp"
#include "isogrid/steps/stencils/convolve.hpp"

namespace isogrid {

namespace detail {

Recipe window_stage(SumDown, CpuBorder border);
Recipe window_stage(MeanAcross mean, CpuBorder border);

template <int Side, class B, bool IsNarrowed = false>
struct BoxBlur : CompoundStep {
  using Takes = AnyPixel;

  template <class Value>
  static constexpr bool takes = PixelFor<Value, B>;

  B border;
  int side = Side;

  template <class Value>
  auto parts() const {
    if constexpr (IsNarrowed)
      return narrowed(passes<ChannelOf<Value>>(), side).template parts<Value>();
    else
      return passes<ChannelOf<Value>>().template parts<Value>();
  }

  template <class Channel>
  auto passes() const {
    if constexpr (std::same_as<Channel, std::uint8_t> || std::same_as<Channel, std::uint16_t>) {
      return TwoPasses<SumDown, Side, MeanAcross, Side, B>{
          {}, {}, {1 / static_cast<float>(side * side)}, border};
    } else {
      float weights[Side];
      for (float& weight : weights) weight = 1 / static_cast<float>(side);
      return isogrid::separable(weights, weights, border);
    }
  }
};

template <int Side>
struct MakeBoxBlur : StepMaker {
  template <BorderRule B = Border>
  BoxBlur<Side, B> operator()(B border = Border::reflect_101) const {
    return {{}, border};
  }

  template <BorderRule B = Border>
  BoxBlur<Side, B, true> operator()(WindowSide side, B border = Border::reflect_101) const {
    return {{}, border, checked_side(side, Side)};
  }
};

}  // namespace detail

/// The mean of a square, as floats. May be called with a WindowSide, a border, or both.
template <int Side>
inline constexpr detail::MakeBoxBlur<Side> box_blur{};

}  // namespace isogrid
