#pragma once

#include <cstdint>
#include <limits>

#include "isogrid/core/math.hpp"

// Exponentials, logarithms and powers of floats, from nothing but exactly rounded steps and selects. So they
// vectorise, and give the same bits on every processor. Zeros, infinities, NaNs and subnormals behave as in
// <cmath>.
namespace isogrid {

namespace detail {

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr int mantissa_bits = 23;

/// Horner's rule, lowest coefficient first.
template <class... Higher>
ISOGRID_HD ISOGRID_INLINE float polynomial([[maybe_unused]] float x, float lowest, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0)
    return lowest;
  else
    return isogrid::fma(polynomial(x, higher...), x, lowest);
}

/// Adding this to a small float rounds it to a whole number, which is then in the sum's lowest bits.
inline constexpr float rounder = 0x1.8p23f;

/// 2^(whole + fraction), given `rounder + whole`, for |whole| <= 200 and |fraction| <= 1/2.
ISOGRID_HD ISOGRID_INLINE float exp2_of_parts(float rounded_whole, float fraction) {
  // Minimax for the relative error, which is 1.6 * 2^-24.
  const float near_one =
      polynomial(fraction, 1.0f, 0.693147004f, 0.240222469f, 0.0555071123f, 0.00967129413f, 0.0013269406f);
  // Two factors, as 2^whole may itself overflow or be subnormal.
  constexpr std::uint32_t one = 127U << mantissa_bits;
  const auto whole = bit_cast<std::uint32_t>(rounded_whole);
  const std::uint32_t half = (whole >> 1) << mantissa_bits, rest = (whole << mantissa_bits) - half;
  return unfused_product(near_one * bit_cast<float>(one + half), bit_cast<float>(one + rest));
}

/// log2(x) for a positive, finite x.
ISOGRID_HD ISOGRID_INLINE float log2_of_finite(float x) {
  // x = 2^exponent * (1 + f), with 1 + f between the square roots of 1/2 and 2.
  constexpr std::int32_t root_of_half = 0x3f3504f3, mantissa = (1 << mantissa_bits) - 1;
  constexpr std::uint32_t offset = root_of_half, subnormal_offset = offset + (24U << mantissa_bits);
  const bool subnormal = x < 0x1p-126f;
  const auto bits =
      static_cast<std::int32_t>(select(subnormal, bit_cast<std::uint32_t>(x * 0x1p24f) - subnormal_offset,
                                       bit_cast<std::uint32_t>(x) - offset));
  const float f = bit_cast<float>((bits & mantissa) + root_of_half) - 1;
  // Minimax for the relative error, which is 0.5 * 2^-24.
  const float ratio = polynomial(f, 1.44269502f, -0.721347392f, 0.48090896f, -0.360700577f, 0.287953496f,
                                 -0.239014849f, 0.21548076f, -0.206787497f, 0.125843495f);
  return isogrid::fma(ratio, f, static_cast<float>(bits >> mantissa_bits));
}

/// log2(x) for an x that is not negative.
ISOGRID_HD ISOGRID_INLINE float log2_of_magnitude(float x) {
  return select(x == 0, -infinity, select(x < infinity, log2_of_finite(x), x));
}

}  // namespace detail

/// Within 3 ulp.
ISOGRID_HD ISOGRID_INLINE float exp2(float x) {
  x = clamp(x, -160, 160);
  const float rounded = x + detail::rounder;
  return detail::exp2_of_parts(rounded, x - (rounded - detail::rounder));
}

/// Within 3 ulp.
ISOGRID_HD ISOGRID_INLINE float exp(float x) {
  constexpr float log2_e = 1.44269502f, log2_e_rest = 1.92596303e-8f;
  x = clamp(x, -110, 110);
  const float rounded = fma(x, log2_e, detail::rounder);
  return detail::exp2_of_parts(rounded, fma(x, log2_e_rest, fma(x, log2_e, detail::rounder - rounded)));
}

/// Within 3 ulp.
ISOGRID_HD ISOGRID_INLINE float log2(float x) {
  return select(x < 0, detail::not_a_number, detail::log2_of_magnitude(x));
}

/// Within 3 ulp.
ISOGRID_HD ISOGRID_INLINE float log(float x) { return detail::unfused_product(log2(x), 0.693147182f); }

/// exp2(y * log2(x)), so the relative error is within (4 + 2 |y log2 x|) * 2^-24: about 1e-6 for a gamma on
/// 0..255.
ISOGRID_HD ISOGRID_INLINE float pow(float x, float y) {
  // What depends on y alone leaves the loop when y is a constant of the operation.
  const bool whole_y = floor(y) == y, odd_y = whole_y && floor(y * 0.5f) * 2 != y;
  const std::uint32_t sign_mask = select(odd_y, 1U << 31, 0U);
  const float of_negative = select(whole_y, 0.0f, detail::not_a_number);

  const float logarithm = detail::log2_of_magnitude(abs(x));
  // Zero times anything has to be zero here, as pow(1, y) and pow(x, 0) are 1 even for an infinity or a NaN.
  const float product = select((logarithm == 0) | (y == 0), 0.0f, logarithm * y);
  const float magnitude = exp2(product) + select((x < 0) & (x > -detail::infinity), of_negative, 0.0f);
  return detail::bit_cast<float>(detail::bit_cast<std::uint32_t>(magnitude) |
                                 (detail::bit_cast<std::uint32_t>(x) & sign_mask));
}

}  // namespace isogrid
