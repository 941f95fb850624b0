#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

template <int N>
struct AtLeastChannels;

template <int... From>
struct Reorder {
  static constexpr int needed = [] {
    int highest = 0;
    ((highest = From > highest ? From : highest), ...);
    return highest + 1;
  }();
  using Takes = AtLeastChannels<needed>;
  static constexpr StepTraits traits{.name = "reorder", .cost = 0, .channels = ChannelUse::mixed};

  template <Pixel P>
    requires(channels_of<P> >= needed && ((From >= 0) && ...))
  ISOGRID_HD ISOGRID_INLINE auto operator()(const P& pixel) const {
    using T = ChannelOf<P>;
    return std::conditional_t<sizeof...(From) == 1, T, Vec<T, sizeof...(From)>>{channel(pixel, From)...};
  }
};

template <class Alpha>
struct AddAlpha {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "add_alpha", .cost = 0, .channels = ChannelUse::mixed};

  Alpha alpha;

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const P& pixel) const {
    return make_pixel<Vec<ChannelOf<P>, channels_of<P> + 1>>([&](int c) {
      return c < channels_of<P> ? channel(pixel, min(c, channels_of<P> - 1))
                                : saturate_cast<ChannelOf<P>>(alpha);
    });
  }
};

struct DropAlpha {
  using Takes = Channels<4>;
  static constexpr StepTraits traits{.name = "drop_alpha", .cost = 0, .channels = ChannelUse::mixed};

  template <class T>
  ISOGRID_HD ISOGRID_INLINE Vec<T, 3> operator()(const Vec<T, 4>& pixel) const {
    return {pixel[0], pixel[1], pixel[2]};
  }
};

}  // namespace detail

/// The pixel made of those channels: `reorder<1>` is one number, and `reorder<0, 0, 0>` spreads grey over
/// three.
template <int... From>
ISOGRID_CONSTANT detail::Reorder<From...> reorder{};

/// Appends a channel with that value.
template <class Alpha>
  requires std::is_arithmetic_v<Alpha>
ISOGRID_HD detail::AddAlpha<Alpha> add_alpha(Alpha alpha) {
  return {alpha};
}

ISOGRID_CONSTANT detail::DropAlpha drop_alpha{};

}  // namespace isogrid
