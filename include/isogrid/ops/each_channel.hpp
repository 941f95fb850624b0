#pragma once

#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

template <class Op>
struct EachChannel {
  using Takes = typename detail::Takes<Op>::Type;
  static constexpr StepTraits traits = renamed(traits_of<Op>, "each_channel", ChannelUse::alike);

  Op op;

  template <class P>
    requires Operation<Op, ChannelOf<P>>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const P& pixel) const {
    return make_pixel<WithChannel<P, ResultOf<Op, ChannelOf<P>>>>(
        [&](int c) { return call_user(op, channel(pixel, c)); });
  }
};

template <class Op>
inline constexpr bool trivially_copyable<EachChannel<Op>> = trivially_copyable<Op>;

}  // namespace detail

/// Turns an operation on one number into an operation on every channel of a pixel.
template <class Op>
ISOGRID_HD detail::EachChannel<Op> each_channel(Op op) {
  return {op};
}

}  // namespace isogrid
