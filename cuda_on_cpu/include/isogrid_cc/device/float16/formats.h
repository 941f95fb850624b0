#pragma once

// The two 16-bit floating-point formats, as bit patterns. The NaN that they make is 0x7fff, as on a GPU.

#include <math.h>

#include "isogrid_cc/device/small_floats.h"
#include "isogrid_cc/device/vector_types.h"

namespace isogrid::cc {

/// Rounds once to a format with this many bits of fraction.
unsigned short to_float16(int fraction_bits, long double exact, Rounding mode) noexcept;

/// For the floats that make no normal half. It spares device code the `long double`, which no vector holds.
[[gnu::const]] unsigned short unusual_half(float x) noexcept;

/// Unlike the others, this conversion keeps the sign and the first bits of a NaN.
unsigned short double_to_float16(int fraction_bits, double x) noexcept;

/// IEEE 754 binary16.
struct HalfFormat {
  static constexpr int fraction_bits = 10;

  static float widen(unsigned short bits) {
    const unsigned magnitude = bits & 0x7fffU;
    if (magnitude > 0x7c00) return canonical(NAN);
    float value = __builtin_bit_cast(float, (magnitude << 13) + ((127 - 15) << 23));
    if (magnitude < 0x400) value = static_cast<float>(magnitude) / (1 << 24);
    if (magnitude == 0x7c00) value = INFINITY;
    return bits == magnitude ? value : -value;
  }

  static unsigned short nearest(float x) {
    const auto bits = __builtin_bit_cast(unsigned, x);
    const unsigned magnitude = (bits & 0x7fffffff) - ((127 - 15) << 23);
    const unsigned rounded = (magnitude + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const bool is_normal = magnitude >= 1 << 23 && magnitude < 31 << 23;
    if (is_normal || x == 0)
      return static_cast<unsigned short>((bits >> 16 & 0x8000) | (is_normal ? rounded : 0));
    return unusual_half(x);
  }
};

/// The upper half of a float.
struct BFloat16Format {
  static constexpr int fraction_bits = 7;

  static float widen(unsigned short bits) {
    return __builtin_bit_cast(float, static_cast<unsigned>(bits) << 16);
  }

  static unsigned short nearest(float x) {
    const auto bits = __builtin_bit_cast(unsigned, x);
    return static_cast<unsigned short>(__builtin_isnan(x) ? 0x7fff
                                                          : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

}  // namespace isogrid::cc
