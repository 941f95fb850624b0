#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/core/vec.hpp"

namespace isogrid {

namespace detail {

template <std::integral To, std::floating_point From>
ISOGRID_HD ISOGRID_INLINE To round_and_saturate(From value) {
#if defined(__CUDA_ARCH__) && !defined(__ISOGRID_CC__)
  if constexpr (std::same_as<From, float> && std::is_unsigned_v<To> && sizeof(To) <= 2) {
    unsigned whole = 0;
    if constexpr (sizeof(To) == 1) asm("cvt.rni.u8.f32 %0, %1;" : "=r"(whole) : "f"(value));
    if constexpr (sizeof(To) == 2) asm("cvt.rni.u16.f32 %0, %1;" : "=r"(whole) : "f"(value));
    return static_cast<To>(whole);
  }
#endif
  using Limits = std::numeric_limits<To>;
  constexpr auto lowest = static_cast<From>(Limits::min()), highest = static_cast<From>(Limits::max());
  if constexpr (Limits::is_signed) value = select(is_nan(value), From{0}, value);
  value = max(lowest, value);
  if constexpr (Limits::digits < std::numeric_limits<From>::digits && sizeof(To) < sizeof(int))
    return static_cast<To>(static_cast<int>(isogrid::rint(min(highest, value))));
  else  // `highest` may have been rounded up, out of the range of To.
    return value < highest ? static_cast<To>(isogrid::rint(value)) : Limits::max();
}

template <std::integral To, std::integral From>
ISOGRID_HD ISOGRID_INLINE constexpr To saturate(From value) {
  using Source = std::numeric_limits<From>;
  using Target = std::numeric_limits<To>;
  if constexpr (Source::is_signed && (!Target::is_signed || Target::digits < Source::digits))
    value = max(value, static_cast<From>(Target::min()));
  if constexpr (Target::digits < Source::digits) value = min(value, static_cast<From>(Target::max()));
  return static_cast<To>(value);
}

}  // namespace detail

/// Converts a number, or each channel of a Vec, to the number type `To`. Conversions to integers round to
/// nearest even and saturate; a NaN becomes 0.
template <class To, detail::Pixel From>
ISOGRID_HD ISOGRID_INLINE detail::WithChannel<From, To> saturate_cast(const From& value) {
  if constexpr (detail::PixelTraits<From>::is_vec)
    return detail::make_pixel<detail::WithChannel<From, To>>(
        [&](int c) { return saturate_cast<To>(value[c]); });
  else if constexpr (detail::is_float16<From> && !std::same_as<From, To>)
    return saturate_cast<To>(static_cast<float>(value));
  else if constexpr (!std::integral<To> || std::same_as<To, bool>)
    return static_cast<To>(value);
  else if constexpr (std::integral<From>)
    return detail::saturate<To>(value);
  else
    return detail::round_and_saturate<To>(value);
}

}  // namespace isogrid
