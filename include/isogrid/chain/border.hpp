#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isogrid/chain/border_definition.hpp"
#include "isogrid/chain/chain.hpp"

namespace isogrid::detail {

/// The base of steps that move pixels about. A constant border of several channels takes only pixels of as
/// many.
template <class B = int>
struct Rearranging : Step {
  using Takes = TakenWith<B>;
  template <class Value>
  static constexpr bool takes = PixelFor<Value, B>;
  template <class Value>
  using Gives = Value;
};

/// The base of steps that blend pixels.
template <class B = int>
struct Interpolating : Rearranging<B> {
  template <class Value>
  using Gives = WithChannel<Value, float>;
};

/// A border as the CPU's stages take it.
struct CpuBorder {
  std::optional<Border> mode;
  std::vector<std::byte> constant;  ///< One packed pixel: zeros under a mode.
};

/// For a stage that gets the step's `Input` with channels of type `Taken`.
template <class Input, class Taken = ChannelOf<Input>, BorderRule B>
CpuBorder cpu_border(const B& border) {
  const auto pixel = saturate_cast<Taken>(blank<Input>(border));
  const auto bytes = std::as_bytes(std::span{&pixel, 1});
  CpuBorder made{{}, {bytes.begin(), bytes.end()}};
  if constexpr (!Pixel<B>) made.mode = border;
  return made;
}

/// The same for a step that works in floats.
template <class Input, BorderRule B>
CpuBorder cpu_border_for_floats(const B& border) {
  return cpu_border<Input, std::conditional_t<TunedChannel<ChannelOf<Input>>, ChannelOf<Input>, float>>(
      border);
}

}  // namespace isogrid::detail
