#pragma once

#include "isogrid/ops/bitwise.hpp"
#include "isogrid/steps/sources/zip.hpp"

// Each takes a constant, or a view or a chain with the channels' own type, as under `zip`. One channel of
// that serves all, as a mask does.
namespace isogrid {
namespace detail {

inline Shape shape_of_bitwise(std::span<const Shape> shapes) {
  return common_batch(shapes, "a bitwise operation");
}

template <Logic Kind, class OtherChain>
struct BitwiseWithImage : CompoundStep {
  using Other = typename OtherChain::Value;
  using Takes = Other;

  template <class Value>
  static constexpr bool takes = BitsFor<Value, Other> && std::same_as<ChannelOf<Value>, ChannelOf<Other>>;

  OtherChain other;

  template <class Value>
  auto parts() const {
    return std::tuple{join_with(shape_of_bitwise, other), Map<BitwiseOfPair<Kind>>{}};
  }
};

template <Logic Kind, class Operand>
auto bitwise_step(const Operand& operand) {
  if constexpr (Pixel<Operand>)
    return BitwiseWithConstant<Kind, Operand>{operand};
  else
    return BitwiseWithImage<Kind, std::remove_cvref_t<decltype(as_chain(operand))>>{{}, as_chain(operand)};
}

}  // namespace detail

template <class Operand>
auto bitwise_and(const Operand& operand) {
  return detail::bitwise_step<detail::Logic::bit_and>(operand);
}

template <class Operand>
auto bitwise_or(const Operand& operand) {
  return detail::bitwise_step<detail::Logic::bit_or>(operand);
}

template <class Operand>
auto bitwise_xor(const Operand& operand) {
  return detail::bitwise_step<detail::Logic::bit_xor>(operand);
}

}  // namespace isogrid
