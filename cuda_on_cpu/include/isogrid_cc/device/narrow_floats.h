#pragma once

// What the types and conversions of cuda_fp8.h, cuda_fp6.h and cuda_fp4.h have in common.

#include <type_traits>

#include "cuda_bf16.h"
#include "device_types.h"
#include "isogrid_cc/device/small_floats.h"

namespace isogrid::cc {

constexpr Rounding rounding_of(cudaRoundMode mode) { return static_cast<Rounding>(mode); }

// Each source of a conversion, exactly. Only a double's NaN keeps its bits.
inline double exact(double x) { return x; }
inline double exact(float x) { return __builtin_isnan(x) ? __builtin_bit_cast(double, ~0ULL >> 1) : x; }
inline double exact(__half_raw x) { return exact(HalfFormat::widen(x.x)); }
inline double exact(__nv_bfloat16_raw x) { return exact(BFloat16Format::widen(x.x)); }
inline double2 exact(double2 x) { return x; }
inline double2 exact(float2 x) { return {exact(x.x), exact(x.y)}; }
inline double2 exact(__half2_raw x) { return {exact(__half_raw{x.x}), exact(__half_raw{x.y})}; }
inline double2 exact(__nv_bfloat162_raw x) {
  return {exact(__nv_bfloat16_raw{x.x}), exact(__nv_bfloat16_raw{x.y})};
}

/// A format with a way to round, as it lies in a field of `bits`.
struct Narrowing {
  SmallFloat format;
  Rounding mode;
  bool saturates;

  constexpr int bits() const { return format == SmallFloat::e2m1 ? 4 : 8; }

  unsigned char operator()(double x) const {
    return static_cast<unsigned char>(__builtin_isnan(x) ? narrowed_nan(format, x)
                                                         : to_small_float(format, x, mode, saturates));
  }
  unsigned short operator()(double2 x) const {
    return static_cast<unsigned short>((*this)(x.x) | (*this)(x.y) << bits());
  }
};

/// How the types convert.
template <SmallFloat format>
struct NarrowFormat {
  static constexpr Narrowing narrowing() {
    return {format, format == SmallFloat::e8m0 ? Rounding::up : Rounding::nearest, true};
  }

  /// The field with this index.
  static float widen(unsigned fields, int index = 0) {
    return from_small_float(format, fields >> narrowing().bits() * index);
  }
};

inline __half_raw as_half(SmallFloat format, unsigned bits) {
  return {HalfFormat::nearest(from_small_float(format, bits))};
}

inline __half2_raw as_halves(SmallFloat format, unsigned bits) {
  return {as_half(format, bits).x, as_half(format, bits >> (format == SmallFloat::e2m1 ? 4 : 8)).x};
}

// A program's calls look for names in the namespace of a type's base, so this one has no functions.
namespace bases {

template <SmallFloat format>
struct NarrowFloat {
  using Codec = NarrowFormat<format>;

  NarrowFloat() = default;
  explicit NarrowFloat(float x) : NarrowFloat(exact(x)) {}
  explicit NarrowFloat(__half x) : NarrowFloat(exact(__half_raw(x))) {}
  explicit NarrowFloat(__nv_bfloat16 x) : NarrowFloat(exact(__nv_bfloat16_raw(x))) {}
  template <class Number, class = std::enable_if_t<std::is_arithmetic<Number>::value>>
  explicit NarrowFloat(Number x) : __x(Codec::narrowing()(static_cast<double>(x))) {}

  explicit operator float() const { return Codec::widen(__x); }
  explicit operator double() const { return Codec::widen(__x); }
  explicit operator __half() const { return as_half(format, __x); }
  explicit operator __nv_bfloat16() const {
    return __nv_bfloat16_raw{BFloat16Format::nearest(Codec::widen(__x))};
  }
  explicit operator bool() const { return Codec::widen(__x) != 0; }
  template <class Integer, class = std::enable_if_t<std::is_integral<Integer>::value>>
  explicit operator Integer() const {
    return to_integer<Integer>(Codec::widen(__x), Rounding::zero);
  }

  unsigned char __x;
};

template <SmallFloat format, class Storage>
struct NarrowPair {
  using Codec = NarrowFormat<format>;

  NarrowPair() = default;
  explicit NarrowPair(double2 x) : __x(static_cast<Storage>(Codec::narrowing()(x))) {}
  explicit NarrowPair(float2 x) : NarrowPair(exact(x)) {}
  explicit NarrowPair(__half2 x) : NarrowPair(exact(__half2_raw(x))) {}
  explicit NarrowPair(__nv_bfloat162 x) : NarrowPair(exact(__nv_bfloat162_raw(x))) {}

  explicit operator float2() const { return {Codec::widen(__x, 0), Codec::widen(__x, 1)}; }
  explicit operator __half2() const { return as_halves(format, __x); }
  explicit operator __nv_bfloat162() const { return __float22bfloat162_rn(static_cast<float2>(*this)); }

  Storage __x;
};

template <SmallFloat format, class Storage>
struct NarrowQuad {
  using Codec = NarrowFormat<format>;

  NarrowQuad() = default;
  template <class Four, class = decltype(Four::w)>
  explicit NarrowQuad(Four x)
      : NarrowQuad(double2{exact(x.x), exact(x.y)}, double2{exact(x.z), exact(x.w)}) {}
  explicit NarrowQuad(__half2 low, __half2 high)
      : NarrowQuad(exact(__half2_raw(low)), exact(__half2_raw(high))) {}
  explicit NarrowQuad(__nv_bfloat162 low, __nv_bfloat162 high)
      : NarrowQuad(exact(__nv_bfloat162_raw(low)), exact(__nv_bfloat162_raw(high))) {}

  explicit operator float4() const {
    return {Codec::widen(__x, 0), Codec::widen(__x, 1), Codec::widen(__x, 2), Codec::widen(__x, 3)};
  }

  Storage __x;

 private:
  NarrowQuad(double2 low, double2 high)
      : __x(static_cast<Storage>(Codec::narrowing()(low) | 1U * Codec::narrowing()(high)
                                                               << 4 * sizeof(Storage))) {}
};

}  // namespace bases
}  // namespace isogrid::cc

/// Defines `__nv_fp8_e4m3`, `__nv_fp8x2_e4m3` and `__nv_fp8x4_e4m3`, or their like.
#define ISOGRID_CC_NARROW_TYPES(family, format)                                                        \
  struct __nv_##family##_##format : isogrid::cc::bases::NarrowFloat<isogrid::cc::SmallFloat::format> { \
    using NarrowFloat::NarrowFloat;                                                                    \
    __nv_##family##_##format() = default;                                                              \
  };                                                                                                   \
  struct __nv_##family##x2_##format                                                                    \
      : isogrid::cc::bases::NarrowPair<isogrid::cc::SmallFloat::format, __nv_##family##x2_storage_t> { \
    using NarrowPair::NarrowPair;                                                                      \
    __nv_##family##x2_##format() = default;                                                            \
  };                                                                                                   \
  struct __nv_##family##x4_##format                                                                    \
      : isogrid::cc::bases::NarrowQuad<isogrid::cc::SmallFloat::format, __nv_##family##x4_storage_t> { \
    using NarrowQuad::NarrowQuad;                                                                      \
    __nv_##family##x4_##format() = default;                                                            \
  };

/// Defines a family's `__nv_cvt_` functions. Those that narrow take two more arguments, of which
/// `isogrid::cc::narrowing` makes a `Narrowing`.
#define ISOGRID_CC_NARROW_CONVERSIONS(family, First, Second)                                     \
  ISOGRID_CC_NARROW(double_to_##family, family, double, First, Second)                           \
  ISOGRID_CC_NARROW(float_to_##family, family, float, First, Second)                             \
  ISOGRID_CC_NARROW(halfraw_to_##family, family, __half_raw, First, Second)                      \
  ISOGRID_CC_NARROW(bfloat16raw_to_##family, family, __nv_bfloat16_raw, First, Second)           \
  ISOGRID_CC_NARROW(double2_to_##family##x2, family##x2, double2, First, Second)                 \
  ISOGRID_CC_NARROW(float2_to_##family##x2, family##x2, float2, First, Second)                   \
  ISOGRID_CC_NARROW(halfraw2_to_##family##x2, family##x2, __half2_raw, First, Second)            \
  ISOGRID_CC_NARROW(bfloat16raw2_to_##family##x2, family##x2, __nv_bfloat162_raw, First, Second) \
  inline __half_raw __nv_cvt_##family##_to_halfraw(__nv_##family##_storage_t x,                  \
                                                   __nv_##family##_interpretation_t kind) {      \
    return isogrid::cc::as_half(isogrid::cc::format_of(kind), x);                                \
  }                                                                                              \
  inline __half2_raw __nv_cvt_##family##x2_to_halfraw2(__nv_##family##x2_storage_t x,            \
                                                       __nv_##family##_interpretation_t kind) {  \
    return isogrid::cc::as_halves(isogrid::cc::format_of(kind), x);                              \
  }

#define ISOGRID_CC_NARROW(name, family, Source, First, Second)                             \
  inline __nv_##family##_storage_t __nv_cvt_##name(Source x, First first, Second second) { \
    return static_cast<__nv_##family##_storage_t>(                                         \
        isogrid::cc::narrowing(first, second)(isogrid::cc::exact(x)));                     \
  }
