#pragma once

#include "isogrid/ops/each_channel.hpp"

namespace isogrid {

namespace detail {

template <class Op>
struct Tabulate : EachChannel<Op> {
  static constexpr StepTraits traits{
      .name = "tabulate", .cost = 24, .role = Role::tabulated, .built_in = false};
};

template <class Op>
inline constexpr bool trivially_copyable<Tabulate<Op>> = trivially_copyable<Op>;

}  // namespace detail

/// As `each_channel(op)`, but the planner may call it once for each of the 256 bytes and look its results up.
/// It then also gets bytes that are not in the image. On channels of any other type it is just called.
template <class Op>
ISOGRID_HD detail::Tabulate<Op> tabulate(Op op) {
  return {{op}};
}

template <class Op>
ISOGRID_HD detail::Tabulate<Op> tabulate(detail::EachChannel<Op> op) {
  return {op};
}

}  // namespace isogrid
