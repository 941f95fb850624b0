#pragma once

#include "isogrid/steps/stencils/box_definition.hpp"
#include "isogrid/steps/stencils/convolve.hpp"

namespace isogrid {

namespace detail {

Recipe window_stage(SumDown, CpuBorder border);
Recipe window_stage(MeanAcross mean, CpuBorder border);

template <int Side, class B>
struct BoxBlur : CompoundStep {
  using Takes = AnyPixel;

  template <class Value>
  static constexpr bool takes = PixelFor<Value, B>;

  B border;

  template <class Value>
  auto parts() const {
    using Channel = ChannelOf<Value>;
    if constexpr (std::same_as<Channel, std::uint8_t> || std::same_as<Channel, std::uint16_t>) {
      const TwoPasses<SumDown, Side, MeanAcross, Side, B> exact{{}, {}, {1.0f / (Side * Side)}, border};
      return exact.template parts<Value>();
    } else {
      float weights[Side];
      for (float& weight : weights) weight = 1.0f / Side;
      return isogrid::separable(weights, weights, border).template parts<Value>();
    }
  }
};

template <int Side>
struct MakeBoxBlur : StepMaker {
  template <BorderRule B = Border>
  BoxBlur<Side, B> operator()(B border = Border::reflect_101) const {
    return {{}, border};
  }
};

}  // namespace detail

/// The mean of a square, as floats. May be called with a border.
template <int Side>
inline constexpr detail::MakeBoxBlur<Side> box_blur{};

}  // namespace isogrid
