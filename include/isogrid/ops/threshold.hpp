#pragma once

#include <cstdint>
#include <type_traits>

#include "isogrid/core/cast.hpp"
#include "isogrid/ops/functional.hpp"
#include "isogrid/ops/operation.hpp"

// Operations that compare each channel with a limit: one number for all channels, or a Vec with one for each.
namespace isogrid {

namespace detail {

template <class Compare, class Limit, class Result>
struct Choose {
  using Takes = TakenWith<Limit>;

  Compare compare;
  Limit limit;
  Result if_true, if_false;

  template <PixelFor<Limit> P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, Result> operator()(const P& pixel) const {
    using T = decltype(ChannelOf<P>{} + ChannelOf<Limit>{});
    return make_pixel<WithChannel<P, Result>>([&](int c) {
      return select(call_user(compare, static_cast<T>(channel(pixel, c)), static_cast<T>(channel(limit, c))),
                    if_true, if_false);
    });
  }
};

template <class Limit>
struct Clamp {
  using Takes = TakenWith<Limit>;

  Limit low, high;

  template <PixelFor<Limit> P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    using T = ChannelOf<P>;
    return make_pixel<P>([&](int c) {
      return isogrid::clamp(channel(pixel, c), saturate_cast<T>(channel(low, c)),
                            saturate_cast<T>(channel(high, c)));
    });
  }
};

}  // namespace detail

/// `if_true` where `comparator(value, limit)` holds, and else `if_false`: by default a mask of bytes.
template <class Compare, detail::Pixel Limit, class Result = std::uint8_t>
ISOGRID_HD detail::Choose<Compare, Limit, Result> compare(Compare comparator, Limit limit,
                                                          Result if_true = 255,
                                                          std::type_identity_t<Result> if_false = 0) {
  return {comparator, limit, if_true, if_false};
}

/// `above` where a value is greater than the limit, and else `otherwise`.
template <detail::Pixel Limit, class Result = std::uint8_t>
ISOGRID_HD auto threshold(Limit limit, Result above = 255, std::type_identity_t<Result> otherwise = 0) {
  return isogrid::compare(detail::Greater{}, limit, above, otherwise);
}

/// Keeps the pixel's type.
template <detail::Pixel Limit>
ISOGRID_HD detail::Clamp<Limit> clamp(Limit low, std::type_identity_t<Limit> high) {
  return {low, high};
}

}  // namespace isogrid
