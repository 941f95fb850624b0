#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/ops/functional.hpp"
#include "isogrid/ops/operation.hpp"

// Operations that compare each channel with a limit: one number for all channels, or a Vec with one for each.
namespace isogrid {

namespace detail {

/// The type in which a value of type A meets a limit of type B. C++ would make a negative number large beside
/// an unsigned one, and round a large int beside a float.
template <class A, class B>
constexpr auto type_to_compare_in() {
  using Usual = Joint<A, B>;
  if constexpr (std::is_unsigned_v<Usual> && (std::is_signed_v<A> || std::is_signed_v<B>))
    return __int128_t{};
  else if constexpr (std::same_as<Usual, float> && std::integral<A> && sizeof(A) >= 4)
    return double{};
  else
    return Usual{};
}

/// The float that a square exceeds exactly when its rounded root exceeds `limit`.
float limit_on_square(double limit);

template <class Compare, class Limit, class Result>
struct Choose {
  using Takes = TakenWith<Limit>;
  static constexpr StepTraits traits{
      .name = std::same_as<Compare, Greater> ? "threshold" : "compare",
      .cost = 2,
      .channels = channels_with<Limit>,
      .role = std::same_as<Compare, Greater> && std::is_arithmetic_v<Limit> ? Role::threshold : Role::none,
      .built_in = BuiltInOrder<Compare>};

  Compare compare;
  Limit limit;
  Result if_true, if_false;

  template <PixelFor<Limit> P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, Result> operator()(const P& pixel) const {
    using T = decltype(type_to_compare_in<ChannelOf<P>, ChannelOf<Limit>>());
    return make_pixel<WithChannel<P, Result>>([&](int c) {
      return select(call_user(compare, static_cast<T>(channel(pixel, c)), static_cast<T>(channel(limit, c))),
                    if_true, if_false);
    });
  }

  /// See `Role::threshold`.
  Choose<Greater, float, Result> on_square() const {
    return {{}, limit_on_square(static_cast<std::common_type_t<float, Limit>>(limit)), if_true, if_false};
  }
};

/// The type of the first, unless that would drop the fraction of the second.
template <class IfTrue, class IfFalse>
using Chosen = std::conditional_t<std::integral<IfTrue> && std::floating_point<IfFalse>, IfFalse, IfTrue>;

template <class Low, class High>
struct Clamp {
  using Takes = TakenWith<std::conditional_t<PixelTraits<Low>::is_vec, Low, High>>;
  static constexpr StepTraits traits{.name = "clamp", .cost = 2, .channels = channels_with<Low, High>};

  Low low;
  High high;

  template <PixelFor<Low> P>
    requires PixelFor<P, High>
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
template <class Compare, detail::Pixel Limit, class IfTrue = std::uint8_t, class IfFalse = int>
ISOGRID_HD auto compare(Compare comparator, Limit limit, IfTrue if_true = 255, IfFalse if_false = 0) {
  using Result = detail::Chosen<IfTrue, IfFalse>;
  return detail::Choose<Compare, Limit, Result>{comparator, limit, saturate_cast<Result>(if_true),
                                                saturate_cast<Result>(if_false)};
}

/// `above` where a value is greater than the limit, and else `otherwise`.
template <detail::Pixel Limit, class Above = std::uint8_t, class Otherwise = int>
ISOGRID_HD auto threshold(Limit limit, Above above = 255, Otherwise otherwise = 0) {
  return isogrid::compare(detail::Greater{}, limit, above, otherwise);
}

/// Keeps the pixel's type.
template <detail::Pixel Low, detail::Pixel High = Low>
ISOGRID_HD detail::Clamp<Low, High> clamp(Low low, High high) {
  return {low, high};
}

}  // namespace isogrid
