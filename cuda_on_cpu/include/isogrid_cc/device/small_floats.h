#pragma once

// Floating-point formats of fewer than 32 bits, as bit patterns.

#include "isogrid_cc/device/rounding.h"

namespace isogrid::cc {

/// `e8m0` has no sign and no zero: it holds the powers of two from 2^-127 on.
enum class SmallFloat { e2m1, e2m3, e3m2, e4m3, e5m2, half, bfloat16, tf32, e8m0 };

/// Rounds once. A number past the largest becomes that with `saturates`, or if the format has nothing beyond
/// it. A NaN has all bits but the sign set.
[[gnu::const]] unsigned to_small_float(SmallFloat format, double x, Rounding mode, bool saturates) noexcept;

/// What a NaN of 64 bits becomes: it keeps its sign and its first bits where the format has room for them.
[[gnu::const]] unsigned narrowed_nan(SmallFloat format, double nan) noexcept;

/// Not `const`, or the device compiler would take it for arithmetic and change its NaNs.
[[gnu::pure]] float from_small_float(SmallFloat format, unsigned bits) noexcept;

/// A number that rounds to any of these formats as the exact `a * b + c` does.
[[gnu::const]] double fma_for_float16(float a, float b, float c) noexcept;

}  // namespace isogrid::cc
