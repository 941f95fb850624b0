#pragma once

#include "isogrid/ops/operation.hpp"

namespace isogrid {
namespace detail {

template <class F>
struct WithPosition {
  using Takes = void;
  static constexpr StepTraits traits{.name = "your operation",
                                     .cost = 24,
                                     .channels = ChannelUse::mixed,
                                     .uses_position = true,
                                     .built_in = false};

  F function;

  template <class Value>
    requires std::invocable<const F&, const Value&, const Position&> && (!narrows_any<F, Value, Position>())
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Value& value, const Position& position) const {
    return call_user(function, value, position);
  }
};

template <class F>
inline constexpr bool trivially_copyable<WithPosition<F>> = trivially_copyable<F>;

}  // namespace detail

/// Makes an operation of `function(value, position)`, or a stencil's function of `function(window,
/// position)`.
template <class F>
ISOGRID_HD detail::WithPosition<F> with_position(F function) {
  return {function};
}

}  // namespace isogrid
