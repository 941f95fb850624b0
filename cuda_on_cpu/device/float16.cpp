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

SmallFloat format_with(int fraction_bits) {
  return fraction_bits == HalfFormat::fraction_bits ? SmallFloat::half : SmallFloat::bfloat16;
}

}  // namespace

unsigned short to_float16(int fraction_bits, long double exact, Rounding mode) noexcept {
  const double x = rounded_to_odd(static_cast<double>(exact), exact - static_cast<double>(exact));
  return static_cast<unsigned short>(to_small_float(format_with(fraction_bits), x, mode, false));
}

unsigned short unusual_half(float x) noexcept {
  return to_float16(HalfFormat::fraction_bits, x, Rounding::nearest);
}

unsigned short double_to_float16(int fraction_bits, double x) noexcept {
  if (!std::isnan(x)) return to_float16(fraction_bits, x, Rounding::nearest);
  return static_cast<unsigned short>(narrowed_nan(format_with(fraction_bits), x));
}

double fma_for_float16(float a, float b, float c) noexcept {
  // The product is exact, and Knuth's two-sum gives the error of the addition.
  const double product = static_cast<double>(a) * b, sum = product + c, share_of_c = sum - product;
  return rounded_to_odd(sum, (product - (sum - share_of_c)) + (c - share_of_c));
}

}  // namespace isogrid::cc
