#pragma once

// How the instructions on floats read and write registers. Those on 16-bit floats work in `float`.

#include "isogrid_cc/device/atomics.h"
#include "isogrid_cc/device/float16/formats.h"
#include "isogrid_cc/ptx/registers.h"

namespace isogrid::cc::ptx {

template <Modifier type>
using Real = std::conditional_t<type == dot::f64, double, float>;

constexpr SmallFloat small_format(Modifier type) {
  switch (type) {
    case dot::e4m3: return SmallFloat::e4m3;
    case dot::e5m2: return SmallFloat::e5m2;
    case dot::f16: return SmallFloat::half;
    case dot::bf16: return SmallFloat::bfloat16;
    default: return SmallFloat::tf32;
  }
}

constexpr Bits sign_bit(Modifier type) { return 1ULL << (width_of(type) - 1); }

constexpr Bits exponent_field(Modifier type) {
  if (type == dot::f64) return 0x7ff0'0000'0000'0000;
  if (type == dot::f16) return 0x7c00;
  return type == dot::bf16 ? 0x7f80 : 0x7f80'0000;
}

/// With `flushes`, a subnormal number becomes a zero of its sign.
template <Modifier type, bool flushes>
ISOGRID_INLINE Bits flushed_if(Bits bits) {
  constexpr Bits sign = sign_bit(type), exponent = exponent_field(type);
  return flushes && (bits & exponent) == 0 ? bits & sign : bits;
}

template <Modifier type>
ISOGRID_INLINE Real<type> decoded(Bits bits) {
  constexpr SmallFloat format = small_format(type);
  if constexpr (width_of(type) >= 32)
    return __builtin_bit_cast(Real<type>, as<type>(bits));
  else if constexpr (type == dot::f16)
    return HalfFormat::widen(as<type>(bits));
  else if constexpr (type == dot::bf16)
    return BFloat16Format::widen(as<type>(bits));
  else
    return from_small_float(format, as<type>(bits));
}

/// An operand, after `.ftz`.
template <class Form, Modifier type = Form::element>
ISOGRID_INLINE Real<type> real(Bits bits) {
  return decoded<type>(flushed_if<type, Form::has(dot::ftz)>(bits));
}

/// For a type of 32 or 64 bits, `x` is rounded already.
template <class Form, Modifier type, class Float>
ISOGRID_INLINE Bits encoded(Float x) {
  constexpr SmallFloat format = small_format(type);
  constexpr bool is_usual =
      sizeof(Float) == 4 && Form::rounding == Rounding::nearest && !Form::has(dot::satfinite);
  if constexpr (type == dot::f32 || type == dot::f64)
    return __builtin_bit_cast(Integer<type>, canonical(static_cast<Real<type>>(x)));
  else if constexpr (type == dot::f16 && is_usual)
    return HalfFormat::nearest(x);
  else if constexpr (type == dot::bf16 && is_usual)
    return BFloat16Format::nearest(x);
  else
    return to_small_float(format, x, Form::rounding, Form::has(dot::satfinite));
}

// `.ftz` flushes a result that would be below the smallest normal number if the exponent had no bound.
constexpr float least_half = 0x1p-14F - 0x1p-26F;

template <class Form, FloatOp op, class Float>
ISOGRID_INLINE Float computed(Float a, Float b = 0, Float c = 0) {
  const Float x = rounded(op, Form::rounding, a, b, c);
  if constexpr (Form::has(dot::ftz) && Form::type == dot::f32 && op != FloatOp::add && op != FloatOp::sqrt) {
    if (__builtin_fabsf(x) == __FLT_MIN__ &&
        __builtin_fabsf(rounded(op, Form::rounding, 2 * a, b, 2 * c)) < 2 * __FLT_MIN__)
      return x / 2;
  }
  return x;
}

/// A result, after `.sat`, `.relu` and `.ftz`.
template <class Form, Modifier type = Form::element, bool flushes = Form::has(dot::ftz), class Float>
ISOGRID_INLINE Bits result(Float x) {
  if (Form::has(dot::sat)) x = saturated(x);
  if (Form::has(dot::relu) && x <= 0) x = 0;
  if (flushes && type == dot::f16 && x > -least_half && x < least_half) x *= 0;
  return flushed_if<type, flushes>(encoded<Form, type>(x));
}

/// Applies `work` to the operands as numbers.
template <class Form, class Work, class... Operands>
ISOGRID_INLINE Bits on_reals(Work work, Operands... operands) {
  return each_element<Form>([&](auto... bits) { return result<Form>(work(real<Form>(bits)...)); },
                            operands...);
}

template <class Form, FloatOp op, class... Operands>
ISOGRID_INLINE Bits arithmetic(Operands... operands) {
  return on_reals<Form>([](auto... x) { return computed<Form, op>(x...); }, operands...);
}

}  // namespace isogrid::cc::ptx
