#include "isogrid_cc/device/small_floats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace isogrid::cc {
namespace {

struct Layout {
  int exponent_bits;
  int fraction_bits;
  bool has_infinity;
  bool has_nan;

  unsigned sign() const { return 1U << (exponent_bits + fraction_bits); }
  unsigned nan() const { return sign() - 1; }
  unsigned largest() const { return nan() - (has_infinity ? 1U << fraction_bits : unsigned{has_nan}); }
  int lowest_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
};

const Layout& layout_of(SmallFloat format) {
  static constexpr std::array<Layout, 8> layouts{{{2, 1, false, false},
                                                  {2, 3, false, false},
                                                  {3, 2, false, false},
                                                  {4, 3, false, true},
                                                  {5, 2, true, true},
                                                  {5, 10, true, true},
                                                  {8, 7, true, true},
                                                  {8, 10, true, true}}};
  return layouts[static_cast<std::size_t>(format)];
}

constexpr int bias_of_powers = 127;
constexpr unsigned nan_of_powers = 255;

unsigned to_power_of_two(double x, Rounding mode, bool saturates) {
  if (std::isnan(x)) return nan_of_powers;
  const double magnitude = std::clamp(std::abs(x), 0x1p-127, 0x1p128);
  const int exponent = std::ilogb(magnitude);
  const bool goes_up = mode == Rounding::up && magnitude > std::scalbn(1.0, exponent);
  const unsigned highest =
      saturates || (mode != Rounding::up && std::isfinite(x)) ? nan_of_powers - 1 : nan_of_powers;
  return std::min<unsigned>(exponent + bias_of_powers + (goes_up ? 1 : 0), highest);
}

float from_power_of_two(unsigned bits) {
  return bits == nan_of_powers ? std::bit_cast<float>(0x7fff'0000)
                               : std::scalbn(1.0F, static_cast<int>(bits) - bias_of_powers);
}

}  // namespace

unsigned to_small_float(SmallFloat format, double x, Rounding mode, bool saturates) noexcept {
  if (format == SmallFloat::e8m0) return to_power_of_two(x, mode, saturates);
  const Layout& layout = layout_of(format);
  if (std::isnan(x)) return layout.nan();
  const bool stays_finite = saturates || !layout.has_nan;
  const unsigned sign = std::signbit(x) ? layout.sign() : 0;
  const unsigned beyond = sign | (layout.largest() + 1);
  if (std::isinf(x)) return stays_finite ? sign | layout.largest() : beyond;

  const int exponent = std::max(std::ilogb(x), layout.lowest_exponent());
  // Counted in last places. Its leading one, and any carry, add to the exponent's field.
  const auto places =
      static_cast<unsigned>(std::abs(whole(std::scalbn(x, layout.fraction_bits - exponent), mode)));
  const unsigned magnitude = ((exponent - layout.lowest_exponent()) << layout.fraction_bits) + places;
  if (magnitude <= layout.largest()) return sign | magnitude;
  const bool rounds_outward = mode == Rounding::nearest || mode == (x < 0 ? Rounding::down : Rounding::up);
  return stays_finite || !rounds_outward ? sign | layout.largest() : beyond;
}

unsigned narrowed_nan(SmallFloat format, double nan) noexcept {
  if (format == SmallFloat::e8m0) return nan_of_powers;
  const Layout& layout = layout_of(format);
  if (!layout.has_nan) return layout.largest();
  const auto payload =
      static_cast<unsigned>(std::bit_cast<std::uint64_t>(nan) << 12U >> (64 - layout.fraction_bits));
  const unsigned quiet = 1U << (layout.fraction_bits - 1);
  return (std::signbit(nan) ? layout.sign() : 0) | (layout.largest() + 1) | quiet | payload;
}

float from_small_float(SmallFloat format, unsigned bits) noexcept {
  if (format == SmallFloat::e8m0) return from_power_of_two(bits & nan_of_powers);
  const Layout& layout = layout_of(format);
  const unsigned magnitude = bits & layout.nan(), one = 1U << layout.fraction_bits;
  const bool is_infinite = layout.has_infinity && magnitude == layout.largest() + 1;
  if (magnitude > layout.largest() && !is_infinite) return canonical(NAN);
  const int field = static_cast<int>(magnitude / one);
  const float value =
      is_infinite ? HUGE_VALF
                  : std::scalbn(static_cast<float>(field > 0 ? one + magnitude % one : magnitude),
                                std::max(field - 1, 0) + layout.lowest_exponent() - layout.fraction_bits);
  return (bits & layout.sign()) != 0 ? -value : value;
}

}  // namespace isogrid::cc
