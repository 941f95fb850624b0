#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "isogrid_cc/device/float16/formats.h"

namespace isogrid::cc {
namespace {

/// Of the two doubles around an inexact number, the one whose last bit is set. It rounds to any shorter
/// format as the number itself does. `error` is what `nearest` lacks.
double rounded_to_odd(double nearest, long double error) {
  if (error == 0 || !std::isfinite(nearest) || std::bit_cast<std::uint64_t>(nearest) % 2 != 0) return nearest;
  return std::nextafter(nearest, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

}  // namespace

unsigned short to_float16(int fraction_bits, long double exact, Rounding mode) noexcept {
  const double x = rounded_to_odd(static_cast<double>(exact), exact - static_cast<double>(exact));
  if (std::isnan(x)) return 0x7fff;
  const int sign = std::signbit(x) ? 0x8000 : 0, infinity = 0x7fff >> fraction_bits << fraction_bits;
  if (std::isinf(x)) return static_cast<unsigned short>(sign | infinity);

  const int lowest_exponent = 2 - (1 << (14 - fraction_bits));
  const int exponent = std::max(std::ilogb(x), lowest_exponent);
  // Counted in last places. Its leading one, and any carry, add to the exponent's field.
  const auto places = static_cast<int>(std::abs(whole(std::scalbn(x, fraction_bits - exponent), mode)));
  const bool may_overflow = mode == Rounding::nearest || mode == (x < 0 ? Rounding::down : Rounding::up);
  const int magnitude = ((exponent - lowest_exponent) << fraction_bits) + places;
  return static_cast<unsigned short>(sign | std::min(magnitude, may_overflow ? infinity : infinity - 1));
}

unsigned short unusual_half(float x) noexcept {
  return to_float16(HalfFormat::fraction_bits, x, Rounding::nearest);
}

unsigned short double_to_float16(int fraction_bits, double x) noexcept {
  if (!std::isnan(x)) return to_float16(fraction_bits, x, Rounding::nearest);
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const int quiet_nan = 0x7fff >> (fraction_bits - 1) << (fraction_bits - 1);
  return static_cast<unsigned short>((bits >> 48 & 0x8000) | quiet_nan |
                                     (bits << 12 >> (64 - fraction_bits)));
}

double fma_for_float16(float a, float b, float c) noexcept {
  // The product is exact, and Knuth's two-sum gives the error of the addition.
  const double product = static_cast<double>(a) * b, sum = product + c, share_of_c = sum - product;
  return rounded_to_odd(sum, (product - (sum - share_of_c)) + (c - share_of_c));
}

}  // namespace isogrid::cc
