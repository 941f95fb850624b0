#pragma once

#include "isogrid/core/saturating.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/ops/operation.hpp"

// Arithmetic with a constant: one number for all channels, or a Vec with one for each. Two integers give the
// integer type that they would in C++, except under `divide`, but saturate where C++ would wrap. Anything
// else gives a float, or a double if the pixel has doubles.
namespace isogrid {

namespace detail {

enum class Arithmetic { add, subtract, multiply, divide };
inline constexpr const char* names_of_arithmetic[] = {"add", "subtract", "multiply", "divide"};

template <Arithmetic Kind, class A, class B>
using ArithmeticResult =
    std::conditional_t<std::integral<A> && std::integral<B> && Kind != Arithmetic::divide, Joint<A, B>,
                       std::conditional_t<std::same_as<A, double>, double, float>>;

template <Arithmetic Kind, class A, class B, class T = ArithmeticResult<Kind, A, B>>
ISOGRID_HD ISOGRID_INLINE T calculate(A a, B b) {
  if constexpr (std::integral<T> && Kind == Arithmetic::multiply)
    return saturating_product<T>(a, b);
  else if constexpr (std::integral<T>)
    return saturating_sum<T>(a, Kind == Arithmetic::add ? RoomyInteger<A, B>{b} : -RoomyInteger<A, B>{b});
  else if constexpr (Kind == Arithmetic::add)
    return unfused_sum(static_cast<T>(a), static_cast<T>(b));
  else if constexpr (Kind == Arithmetic::subtract)
    return unfused_sum(static_cast<T>(a), T{0} - static_cast<T>(b));
  else if constexpr (Kind == Arithmetic::multiply)
    return unfused_product(static_cast<T>(a), static_cast<T>(b));
  else
    return rounded_quotient(static_cast<T>(a), static_cast<T>(b));
}

template <Arithmetic Kind, class Operand>
struct WithConstant {
  using Takes = TakenWith<Operand>;
  static constexpr StepTraits traits{.name = names_of_arithmetic[static_cast<int>(Kind)],
                                     .cost = Kind == Arithmetic::divide ? 10 : 2,
                                     .channels = channels_with<Operand>};

  Operand operand;

  template <PixelFor<Operand> P>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const P& pixel) const {
    using A = ChannelOf<P>;
    using B = ChannelOf<Operand>;
    return make_pixel<WithChannel<P, ArithmeticResult<Kind, A, B>>>(
        [&](int c) { return calculate<Kind>(channel(pixel, c), channel(operand, c)); });
  }
};

struct Absolute {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "absolute"};
  template <class T>
  static constexpr T least = -std::numeric_limits<T>::max();

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    using T = ChannelOf<P>;
    return make_pixel<P>([&](int c) {
      if constexpr (std::signed_integral<T>)
        return isogrid::abs(max(channel(pixel, c), least<T>));
      else
        return isogrid::abs(channel(pixel, c));
    });
  }
};

}  // namespace detail

/// Keeps the type; the least integer saturates.
ISOGRID_CONSTANT detail::Absolute absolute{};

template <detail::Pixel Operand>
ISOGRID_HD detail::WithConstant<detail::Arithmetic::add, Operand> add(Operand operand) {
  return {operand};
}

template <detail::Pixel Operand>
ISOGRID_HD detail::WithConstant<detail::Arithmetic::subtract, Operand> subtract(Operand operand) {
  return {operand};
}

template <detail::Pixel Operand>
ISOGRID_HD detail::WithConstant<detail::Arithmetic::multiply, Operand> multiply(Operand operand) {
  return {operand};
}

/// Correctly rounded, which takes several times as long as `multiply` by the reciprocal.
template <detail::Pixel Operand>
ISOGRID_HD detail::WithConstant<detail::Arithmetic::divide, Operand> divide(Operand operand) {
  return {operand};
}

}  // namespace isogrid
