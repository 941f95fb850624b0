#pragma once

// Arithmetic and conversions of float and double with a named way to round, and views of their bits.

#include "isogrid_cc/device/rounding.h"

// --- Bits

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(high * (1LL << 32) | static_cast<unsigned>(low));
}

// --- Conversions

#define ISOGRID_CC_TO_INTEGER(suffix, mode, name, Integer, Float) \
  inline Integer name##suffix(Float x) { return isogrid::cc::to_integer<Integer>(x, mode); }
#define ISOGRID_CC_TO_FLOAT(suffix, mode, name, Float, From)                  \
  inline Float name##suffix(From x) {                                         \
    if (mode == isogrid::cc::Rounding::nearest) return static_cast<Float>(x); \
    return isogrid::cc::narrowed<Float>(static_cast<long double>(x), mode);   \
  }
#define ISOGRID_CC_CONVERSIONS(suffix, mode, Float, word, Integer)        \
  ISOGRID_CC_TO_INTEGER(suffix, mode, __##Float##2##word, Integer, Float) \
  ISOGRID_CC_TO_FLOAT(suffix, mode, __##word##2##Float, Float, Integer)

ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_CONVERSIONS, float, int, int)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_CONVERSIONS, float, uint, unsigned)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_CONVERSIONS, float, ll, long long)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_CONVERSIONS, float, ull, unsigned long long)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_CONVERSIONS, double, ll, long long)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_CONVERSIONS, double, ull, unsigned long long)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_TO_INTEGER, __double2int, int, double)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_TO_INTEGER, __double2uint, unsigned, double)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_TO_FLOAT, __double2float, float, double)
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }

// --- Arithmetic, which is never fused with its neighbours

namespace isogrid::cc {

inline float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline float root(float x) { return __builtin_sqrtf(x); }
inline double root(double x) { return __builtin_sqrt(x); }

/// Rounds as the processor is set to.
template <class Float>
[[gnu::always_inline]] inline Float compute(FloatOp op, Float a, Float b, Float c) {
  if (op == FloatOp::add) return unfused(a) + unfused(b);
  if (op == FloatOp::multiply) return unfused(a * b);
  if (op == FloatOp::divide) return a / b;
  return op == FloatOp::fma ? fused(a, b, c) : root(a);
}

template <class Float>
[[gnu::always_inline]] inline Float rounded(FloatOp op, Rounding mode, Float a, Float b = 0, Float c = 0) {
  // Of two NaNs, the processor would keep whichever the compiler puts first.
  if (op == FloatOp::add && sizeof(Float) == 8 && __builtin_isnan(b)) a = b;
  return canonical(mode == Rounding::nearest ? compute(op, a, b, c) : compute_rounded(op, mode, a, b, c));
}

}  // namespace isogrid::cc

#define ISOGRID_CC_ARITHMETIC(suffix, mode, f, fma_name, Float)                           \
  inline Float __##f##add##suffix(Float a, Float b) {                                     \
    return isogrid::cc::rounded(isogrid::cc::FloatOp::add, mode, a, b);                   \
  }                                                                                       \
  inline Float __##f##mul##suffix(Float a, Float b) {                                     \
    return isogrid::cc::rounded(isogrid::cc::FloatOp::multiply, mode, a, b);              \
  }                                                                                       \
  inline Float __##f##div##suffix(Float a, Float b) {                                     \
    return isogrid::cc::rounded(isogrid::cc::FloatOp::divide, mode, a, b);                \
  }                                                                                       \
  inline Float __##f##sqrt##suffix(Float x) {                                             \
    return isogrid::cc::rounded(isogrid::cc::FloatOp::sqrt, mode, x);                     \
  }                                                                                       \
  inline Float fma_name##suffix(Float a, Float b, Float c) {                              \
    return isogrid::cc::rounded(isogrid::cc::FloatOp::fma, mode, a, b, c);                \
  }                                                                                       \
  inline Float __##f##sub##suffix(Float a, Float b) { return __##f##add##suffix(a, -b); } \
  inline Float __##f##rcp##suffix(Float x) { return __##f##div##suffix(1, x); }

ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_ARITHMETIC, f, __fmaf, float)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_ARITHMETIC, d, __fma, double)

#define ISOGRID_CC_IEEE_FMA(suffix, mode, name) \
  inline float name##_ieee##suffix(float a, float b, float c) { return name##suffix(a, b, c); }
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_IEEE_FMA, __fmaf)

inline float __frsqrt_rn(float x) {
  return isogrid::cc::canonical(static_cast<float>(1 / __builtin_sqrtl(static_cast<long double>(x))));
}

inline float __saturatef(float x) { return isogrid::cc::saturated(x); }

// --- min and max

#define ISOGRID_CC_FLOAT_ORDER(Result, A, B)                                    \
  inline Result min(A a, B b) {                                                 \
    return isogrid::cc::lesser(static_cast<Result>(a), static_cast<Result>(b)); \
  }                                                                             \
  inline Result max(A a, B b) { return isogrid::cc::greater(static_cast<Result>(a), static_cast<Result>(b)); }

ISOGRID_CC_FLOAT_ORDER(float, float, float)
ISOGRID_CC_FLOAT_ORDER(double, double, double)
ISOGRID_CC_FLOAT_ORDER(double, float, double)
ISOGRID_CC_FLOAT_ORDER(double, double, float)
