#pragma once

#include "isogrid/core/bits.hpp"
#include "isogrid/core/cast.hpp"
#include "isogrid/core/error.hpp"
#include "isogrid/ops/operation.hpp"

// Some operations have to know the level of white. That of integers is their largest value, unless another is
// given. Floats have none of their own: after a resize of bytes it is 255, and in a tensor often 1.
namespace isogrid::detail {

/// `clamp(x, 0, high)`, but a NaN gives one of the ends. Floats order as their bits do, and compilers make
/// two instructions of the integers' form and up to six of the floats'.
ISOGRID_HD ISOGRID_INLINE float clipped(float x, float high) {
  return bit_cast<float>(min(max(bit_cast<std::int32_t>(x), 0), bit_cast<std::int32_t>(high)));
}

struct WhiteOfType {};

template <class White>
concept WhiteLevel = std::same_as<White, WhiteOfType> || std::is_arithmetic_v<White>;

template <class White>
using KeptWhite = std::conditional_t<std::is_arithmetic_v<White>, float, White>;

/// Pixels that go with that white.
template <class P, class White>
concept LevelsUpTo =
    TunedChannel<ChannelOf<P>> && (std::integral<ChannelOf<P>> || std::same_as<White, float>);

// Stand for sets of types in error messages.
struct BytesWordsOrFloats;
struct BytesOrWordsUnlessWhiteIsGiven;
template <class Channels>
struct RgbOf;
template <class Channels>
struct GrayOrRgbOf;

template <class White>
using TakenWithWhite =
    std::conditional_t<std::same_as<White, float>, BytesWordsOrFloats, BytesOrWordsUnlessWhiteIsGiven>;

/// Throws ValueError: "`call`: `role` is `number`; give `wanted`".
[[noreturn]] void throw_bad_number(const char* call, const char* role, double number, const char* wanted);

ISOGRID_HD inline float checked_range(float number, float low, float high, [[maybe_unused]] const char* call,
                                      [[maybe_unused]] const char* role,
                                      [[maybe_unused]] const char* wanted) {
  if (!both(number >= low, number <= high))
    ISOGRID_REFUSE("a step's parameter is out of its range", throw_bad_number(call, role, number, wanted));
  return number;
}

ISOGRID_HD inline float checked_factor(float factor, const char* call, const char* role = "the factor") {
  return checked_range(factor, 0, std::numeric_limits<float>::max(), call, role,
                       "a finite one that is not negative");
}

template <WhiteLevel White>
ISOGRID_HD KeptWhite<White> checked_white(White white) {
  if constexpr (std::is_arithmetic_v<White>)
    return checked_range(static_cast<float>(white), 0x1p-64f, 0x1p64f, "white", "its level",
                         "a positive one, such as 1 or 255");
  else
    return white;
}

/// Integers cannot hold more than their largest value.
template <class T, class White>
ISOGRID_HD ISOGRID_INLINE float white_of([[maybe_unused]] White white) {
  constexpr auto largest = static_cast<float>(std::numeric_limits<T>::max());
  if constexpr (std::same_as<White, float>)
    return min(white, largest);
  else
    return largest;
}

template <class T, class White>
ISOGRID_HD ISOGRID_INLINE float fraction_of_white(T level, White white) {
  return unfused_product(static_cast<float>(level), rounded_quotient(1.0f, white_of<T>(white)));
}

}  // namespace isogrid::detail
