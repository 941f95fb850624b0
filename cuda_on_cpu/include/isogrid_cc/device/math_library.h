#pragma once

// What CUDA's math library has beyond the C library's, and its fast intrinsics. The declarations agree with
// those that newer C libraries make of some of these names.

#include <math.h>

#include "isogrid_cc/device/floats.h"

namespace isogrid::cc::math {

double sinpi(double x) noexcept;
double cospi(double x) noexcept;
double rcbrt(double x) noexcept;
double erfinv(double x) noexcept;
double erfcinv(double x) noexcept;
double erfcx(double x) noexcept;
double normcdf(double x) noexcept;
double normcdfinv(double x) noexcept;
double cyl_bessel_i0(double x) noexcept;
double cyl_bessel_i1(double x) noexcept;
inline double rsqrt(double x) noexcept { return 1 / __builtin_sqrt(x); }

/// The length of a vector, with no overflow on the way. It is infinite if any part is.
template <class Float>
long double length(int count, const Float* parts) {
  long double sum = 0;
  for (int i = 0; i < count; ++i) {
    const auto part = static_cast<long double>(parts[i]);
    if (__builtin_isinf(part)) return __builtin_fabsl(part);
    sum += part * part;
  }
  return __builtin_sqrtl(sum);
}

}  // namespace isogrid::cc::math

#define ISOGRID_CC_MATH(name)                                                                           \
  extern "C" inline double name(double x) noexcept { return isogrid::cc::math::name(x); }               \
  extern "C" inline float name##f(float x) noexcept {                                                   \
    return isogrid::cc::canonical(static_cast<float>(isogrid::cc::math::name(static_cast<double>(x)))); \
  }                                                                                                     \
  inline float name(float x) { return name##f(x); }

ISOGRID_CC_MATH(rsqrt)
ISOGRID_CC_MATH(rcbrt)
ISOGRID_CC_MATH(sinpi)
ISOGRID_CC_MATH(cospi)
ISOGRID_CC_MATH(erfinv)
ISOGRID_CC_MATH(erfcinv)
ISOGRID_CC_MATH(erfcx)
ISOGRID_CC_MATH(normcdf)
ISOGRID_CC_MATH(normcdfinv)
ISOGRID_CC_MATH(cyl_bessel_i0)
ISOGRID_CC_MATH(cyl_bessel_i1)

#define ISOGRID_CC_NORMS(r, f, Float, over)                                                          \
  inline Float r##norm##f(int count, const Float* parts) {                                           \
    return isogrid::cc::canonical(static_cast<Float>(over isogrid::cc::math::length(count, parts))); \
  }                                                                                                  \
  inline Float r##norm4d##f(Float a, Float b, Float c, Float d) {                                    \
    const Float parts[] = {a, b, c, d};                                                              \
    return r##norm##f(4, parts);                                                                     \
  }                                                                                                  \
  inline Float r##norm3d##f(Float a, Float b, Float c) { return r##norm4d##f(a, b, c, 0); }

ISOGRID_CC_NORMS(, , double, +)
ISOGRID_CC_NORMS(, f, float, +)
ISOGRID_CC_NORMS(r, , double, 1 /)
ISOGRID_CC_NORMS(r, f, float, 1 /)
inline double rhypot(double a, double b) { return rnorm3d(a, b, 0); }
inline float rhypotf(float a, float b) { return rnorm3df(a, b, 0); }

inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
// NOLINTNEXTLINE(readability-redundant-declaration): clang does not know it for one of the math library's
extern "C" [[gnu::const]] float exp10f(float x) noexcept;
inline float exp10(float x) { return exp10f(x); }
inline float j0(float x) { return j0f(x); }
inline float j1(float x) { return j1f(x); }
inline float jn(int order, float x) { return jnf(order, x); }
inline float y0(float x) { return y0f(x); }
inline float y1(float x) { return y1f(x); }
inline float yn(int order, float x) { return ynf(order, x); }
inline float fdividef(float a, float b) { return a / b; }
inline double fdivide(double a, double b) { return a / b; }

// These stand in for the C library's, which may take either zero for the greater, and are not inlined.
#define ISOGRID_CC_EXTREME(name, Float, pick)                                                   \
  extern "C" {                                                                                  \
  [[gnu::gnu_inline, gnu::always_inline]] extern inline Float name(Float a, Float b) noexcept { \
    return isogrid::cc::pick(a, b);                                                             \
  }                                                                                             \
  }

ISOGRID_CC_EXTREME(fminf, float, lesser)
ISOGRID_CC_EXTREME(fmaxf, float, greater)
ISOGRID_CC_EXTREME(fmin, double, lesser)
ISOGRID_CC_EXTREME(fmax, double, greater)

// --- The fast intrinsics are the exact functions here, which lie within their error bounds.

#define ISOGRID_CC_FAST(name) \
  extern "C" inline float __##name(float x) noexcept { return name(x); }

ISOGRID_CC_FAST(sinf)
ISOGRID_CC_FAST(cosf)
ISOGRID_CC_FAST(tanf)
ISOGRID_CC_FAST(tanhf)
ISOGRID_CC_FAST(expf)
ISOGRID_CC_FAST(exp10f)
ISOGRID_CC_FAST(logf)
ISOGRID_CC_FAST(log2f)
ISOGRID_CC_FAST(log10f)

extern "C" inline void __sincosf(float x, float* sine, float* cosine) noexcept {
  *sine = sinf(x);
  *cosine = cosf(x);
}

/// A GPU goes through the logarithm, so a negative base gives NaN, and so does zero to the power of zero.
extern "C" inline float __powf(float base, float exponent) noexcept {
  return isogrid::cc::canonical(
      static_cast<float>(exp2(static_cast<double>(exponent) * log2(static_cast<double>(base)))));
}

/// A GPU multiplies by the reciprocal, which is zero for a divisor above 2^126.
inline float __fdividef(float a, float b) {
  return isogrid::cc::canonical(fabsf(b) > __int_as_float(253 << 23) ? a * copysignf(0, b) : a / b);
}
