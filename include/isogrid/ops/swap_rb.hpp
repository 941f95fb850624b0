#pragma once

#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

struct SwapRb {
  using Takes = ThreeOrFourChannels;
  static constexpr StepTraits traits{.name = "swap_rb", .cost = 0, .channels = ChannelUse::permuted};

  template <class T, int N>
    requires(N == 3 || N == 4)
  ISOGRID_HD ISOGRID_INLINE Vec<T, N> operator()(const Vec<T, N>& pixel) const {
    return make_pixel<Vec<T, N>>([&](int c) { return pixel[c < 3 ? 2 - c : c]; });
  }
};

}  // namespace detail

/// BGR to RGB and back. A fourth channel stays where it is.
ISOGRID_CONSTANT detail::SwapRb swap_rb{};

}  // namespace isogrid
