#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"

// Exponentials, logarithms and powers of floats, from nothing but exactly rounded steps and selects. So they
// vectorise, and give the same bits on every processor. Results under 2^-126 are 0. Otherwise zeros,
// infinities and NaNs behave as in <cmath>, except that pow(1, NaN) is NaN, and so is -infinity to a
// fractional power.
namespace isogrid {

namespace detail {

inline constexpr int mantissa_bits = 23;
inline constexpr std::uint32_t sign_bit = 1U << 31;

/// Horner's rule, lowest coefficient first.
template <class... Higher>
ISOGRID_HD ISOGRID_INLINE float polynomial([[maybe_unused]] float x, float lowest, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0)
    return lowest;
  else
    return isogrid::fma(polynomial(x, higher...), x, lowest);
}

/// 2^(whole + fraction), for a whole number from -127 to 128 and a fraction from 0 to 1.
ISOGRID_HD ISOGRID_INLINE float exp2_of_parts(float whole, float fraction) {
  // Minimax for the relative error.
  const float mantissa =
      polynomial(fraction, 1.0f, 0.693151295f, 0.240164593f, 0.0557995141f, 0.00901748054f, 0.00186695252f);
  // The sum has the biased exponent in its lowest bits. Its two extremes are those of 0 and of infinity.
  const auto scale = bit_cast<float>(bit_cast<std::uint32_t>(whole + (0x1p23f + 127)) << mantissa_bits);
  return unfused_product(mantissa, scale);
}

/// log2(x) for a positive, finite x.
ISOGRID_HD ISOGRID_INLINE float log2_of_finite(float x) {
  // x = 2^exponent * (1 + f), with 1 + f between the square roots of 1/2 and 2.
  constexpr std::uint32_t root_of_half = 0x3f3504f3, mantissa = (1 << mantissa_bits) - 1;
  const std::uint32_t normal = bit_cast<std::uint32_t>(x) - root_of_half;
  const std::uint32_t subnormal =
      bit_cast<std::uint32_t>(x * 0x1p24f) - (root_of_half + (24 << mantissa_bits));
  const std::uint32_t bits = select(x < 0x1p-126f, subnormal, normal);
  const float f = bit_cast<float>((bits & mantissa) + root_of_half) - 1;
  // Minimax for the relative error.
  const float ratio = polynomial(f, 1.4426949f, -0.721351981f, 0.48092556f, -0.360269934f, 0.287081301f,
                                 -0.248569906f, 0.233998001f, -0.146547273f);
  return isogrid::fma(ratio, f, static_cast<float>(static_cast<std::int32_t>(bits) >> mantissa_bits));
}

}  // namespace detail

/// Within 4 ulp, as is exp.
ISOGRID_HD ISOGRID_INLINE float exp2(float x) {
  x = clamp(x, -127, 128);
  return detail::exp2_of_parts(floor(x), x - floor(x));
}

ISOGRID_HD ISOGRID_INLINE float exp(float x) {
  constexpr float log2_e = 1.44269502f, log2_e_rest = 1.92596303e-8f;
  x = clamp(x, -88, 89);
  const float whole = floor(x * log2_e);
  return detail::exp2_of_parts(whole, fma(x, log2_e_rest, fma(x, log2_e, -whole)));
}

/// Within 5 ulp.
ISOGRID_HD ISOGRID_INLINE float log2(float x) {
  // As unsigned numbers, the bits of infinity come first, and then those of NaNs and of all that is negative.
  constexpr std::uint32_t infinity = 0x7f800000, quiet_nan = 0x7fc00000;
  const auto bits = detail::bit_cast<std::uint32_t>(x);
  const float of_nonzero =
      select(bits < infinity, detail::log2_of_finite(x), detail::bit_cast<float>(min(bits, quiet_nan)));
  return select(x == 0, -std::numeric_limits<float>::infinity(), of_nonzero);
}

/// Within 7 ulp.
ISOGRID_HD ISOGRID_INLINE float log(float x) { return detail::unfused_product(log2(x), 0.693147182f); }

/// exp2(y * log2(x)), so the relative error is within (4 + 4 |y log2 x|) * 2^-24: about 1e-6 for a gamma on
/// 0 to 255.
ISOGRID_HD ISOGRID_INLINE float pow(float x, float y) {
  using detail::bit_cast;
  // The special cases become masks that depend on y alone, and so leave the loop over pixels. Selects would
  // not.
  const auto mask_if = [](bool condition) { return -static_cast<std::uint32_t>(condition); };
  const auto finite_y =
      bit_cast<float>(bit_cast<std::uint32_t>(y) + mask_if(abs(y) == std::numeric_limits<float>::infinity()));
  const std::uint32_t ignored_sign = mask_if(floor(y) == y) & detail::sign_bit;
  const std::uint32_t kept_sign = mask_if(floor(finite_y * 0.5f) * 2 != finite_y) & ignored_sign;
  const std::uint32_t unless_zero = mask_if(y != 0);

  const auto bits = bit_cast<std::uint32_t>(x);
  const float exponent = log2(bit_cast<float>(bits & ~ignored_sign)) * finite_y;
  const float magnitude = exp2(bit_cast<float>(bit_cast<std::uint32_t>(exponent) & unless_zero));
  return bit_cast<float>(bit_cast<std::uint32_t>(magnitude) | (bits & kept_sign));
}

}  // namespace isogrid
