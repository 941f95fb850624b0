#pragma once

// `cvt`, between all types.

#include "isogrid_cc/ptx/floats.h"

namespace isogrid::cc::ptx {

/// `.ftz` concerns only floats of 32 bits here, and not those that become halves.
template <class Form, Modifier from>
ISOGRID_INLINE Real<from> converted_operand(Bits a) {
  return decoded<from>(flushed_if < from,
                       Form::has(dot::ftz) && from == dot::f32 && Form::type != dot::f16 > (a));
}

template <class Form, Modifier to, class Float>
ISOGRID_INLINE Bits converted_result(Float x) {
  return result < Form, to, Form::has(dot::ftz) && to == dot::f32 > (x);
}

template <class Form, Modifier to, class Number>
ISOGRID_INLINE Real<to> nearest_real(Number value) {
  if constexpr (Form::rounding == Rounding::nearest || sizeof(Number) < sizeof(Real<to>))
    return static_cast<Real<to>>(value);
  else
    return narrowed<Real<to>>(static_cast<long double>(value), Form::rounding);
}

template <class Form, Modifier to, Modifier from>
Bits integer_to_float(Bits a) {
  constexpr int fraction_bits = to == dot::f16 ? HalfFormat::fraction_bits : BFloat16Format::fraction_bits;
  if constexpr (width_of(to) >= 32)
    return converted_result<Form, to>(nearest_real<Form, to>(as<from>(a)));
  else if constexpr (width_of(from) <= 32)
    return converted_result<Form, to>(static_cast<double>(as<from>(a)));
  else
    return converted_result<Form, to>(
        decoded<to>(to_float16(fraction_bits, static_cast<long double>(as<from>(a)), Form::rounding)));
}

/// `.rna` takes ties away from zero, and leaves a NaN's upper bits as they are.
template <class Form>
Bits to_tf32(Bits a) {
  constexpr int dropped = 13;
  const float x = decoded<dot::f32>(a);
  if (!Form::has(dot::rna)) return result<Form, dot::tf32>(x) << dropped;
  const Bits nearest = (__builtin_isfinite(x) ? a + (1 << (dropped - 1)) : a) >> dropped << dropped;
  const bool overflows = Form::has(dot::satfinite) && !__builtin_isfinite(decoded<dot::f32>(nearest));
  return overflows ? nearest - (1 << dropped) : nearest;
}

template <class Form, Modifier to, Modifier from>
Bits float_to_float(Bits a) {
  constexpr bool to_whole =
      Form::has(dot::rni) || Form::has(dot::rzi) || Form::has(dot::rmi) || Form::has(dot::rpi);
  const Real<from> x = converted_operand<Form, from>(a);
  if (from == dot::f64 && to != dot::f64 && !Form::has(dot::sat) && __builtin_isnan(x))
    return to == dot::f32 ? __float_as_uint(static_cast<float>(x)) : narrowed_nan(small_format(to), x);

  constexpr bool keeps_bits =
      to == dot::f32 && (from == to || from == dot::bf16) && !Form::has(dot::ftz) && !Form::has(dot::sat);
  if constexpr (to_whole)
    return converted_result<Form, to>(whole(x, Form::rounding));
  else if constexpr (keeps_bits)
    return a << (32 - width_of(from));
  else if constexpr (to == dot::f32 && from == dot::f64)
    return converted_result<Form, to>(nearest_real<Form, to>(x));
  else if constexpr (to == dot::tf32)
    return to_tf32<Form>(a);
  else
    return converted_result<Form, to>(x);
}

template <class Form, Modifier to, Modifier from>
ISOGRID_INLINE Bits convert(Bits a) {
  if constexpr (is_float(to) && is_float(from)) {
    return float_to_float<Form, to, from>(a);
  } else if constexpr (is_float(to)) {
    return integer_to_float<Form, to, from>(a);
  } else if constexpr (is_float(from)) {
    return to_integer<Integer<to>>(converted_operand<Form, from>(a), Form::rounding);
  } else if constexpr (Form::has(dot::sat)) {
    using Wide = Signed<(width_of(to) < 64 && width_of(from) < 64 ? 64 : 128)>;
    constexpr int width = width_of(to);
    return static_cast<Bits>(clamped<Wide>(as<from>(a), width, is_signed(to)));
  } else {
    return as<to>(as<from>(a));
  }
}

/// The first operand goes to the high half of a pair.
template <class Form>
Bits cvt(Bits high, Bits low) {
  constexpr Modifier from = element_of(Form::nth_type(1));
  return convert<Form, Form::element, from>(high) << Form::width | convert<Form, Form::element, from>(low);
}

template <class Form>
Bits cvt(Bits a) {
  constexpr Modifier from = Form::nth_type(1);
  constexpr int half = width_of(element_of(from));
  if constexpr (is_pair(from))
    return cvt<Form>(a >> half, a);
  else
    return convert<Form, Form::type, from>(a);
}

template <class Form>
Bits cvt_pack(Bits high, Bits low, Bits rest = 0) {
  const auto field = [](Bits x) {
    return clamped<int>(as<dot::s32>(x), Form::width, is_signed(Form::type)) & low_bits(Form::width);
  };
  return (rest << Form::width | field(high)) << Form::width | field(low);
}

}  // namespace isogrid::cc::ptx
