#pragma once

// Arithmetic on integers and floats. The approximate instructions are more accurate here than on a GPU.

#include "isogrid_cc/ptx/floats.h"

namespace isogrid::cc::ptx {

/// The carry flag. After a subtraction it is set unless there was a borrow, as in the hardware.
ISOGRID_INLINE Bits& carry() { return lasting<Bits, -1>(); }

template <class Form>
ISOGRID_INLINE Bits sum(Bits a, Bits b, Bits carried) {
  using Word = Unsigned<Form::width>;
  const auto partial = static_cast<Word>(a + b), whole = static_cast<Word>(a + b + carried);
  if (Form::has(dot::cc)) carry() = partial < static_cast<Word>(a) || whole < partial ? 1 : 0;
  if (!Form::has(dot::sat)) return whole;
  return clamped(0LL + as<dot::s32>(a) + as<dot::s32>(b) + as<dot::s32>(carried), 32, true);
}

template <class Form>
Bits add(Bits a, Bits b) {
  if constexpr (is_float(Form::type))
    return arithmetic<Form, FloatOp::add>(a, b);
  else
    return each_element<Form>([](Bits x, Bits y) { return sum<Form>(x, y, 0); }, a, b);
}

template <class Form>
Bits sub(Bits a, Bits b) {
  if constexpr (is_float(Form::type))
    return on_reals<Form>([](auto x, auto y) { return rounded(FloatOp::add, Form::rounding, x, -y); }, a, b);
  else
    return sum<Form>(a, ~b, 1);
}

template <class Form>
Bits addc(Bits a, Bits b) {
  return sum<Form>(a, b, carry());
}

template <class Form>
Bits subc(Bits a, Bits b) {
  return sum<Form>(a, ~b, carry());
}

template <class Form>
Bits mul(Bits a, Bits b) {
  if constexpr (is_float(Form::type)) {
    return arithmetic<Form, FloatOp::multiply>(a, b);
  } else if constexpr (Form::has(dot::hi) || Form::has(dot::wide)) {
    using Wide = Integer<Form::type, 2 * (Form::width < 32 ? 32 : Form::width)>;
    const Wide product = static_cast<Wide>(as<Form::type>(a)) * as<Form::type>(b);
    return static_cast<Bits>(Form::has(dot::hi) ? product >> Form::width : product);
  } else {
    return as<Form::type>(a * b);
  }
}

template <class Form>
Bits fma(Bits a, Bits b, Bits c) {
  if constexpr (Form::width == 16)
    return on_reals<Form>([](float x, float y, float z) { return fma_for_float16(x, y, z); }, a, b, c);
  else
    return arithmetic<Form, FloatOp::fma>(a, b, c);
}

template <class Form>
Bits mad(Bits a, Bits b, Bits c) {
  if constexpr (is_float(Form::type))
    return fma<Form>(a, b, c);
  else
    return Form::has(dot::wide) ? mul<Form>(a, b) + c : sum<Form>(mul<Form>(a, b), c, 0);
}

template <class Form>
Bits madc(Bits a, Bits b, Bits c) {
  return sum<Form>(mul<Form>(a, b), c, carry());
}

template <class Form>
Bits mul24(Bits a, Bits b) {
  const auto low_24 = [](Bits x) { return static_cast<long long>(as<Form::type>(x << 8) >> 8); };
  return low_24(a) * low_24(b) >> (Form::has(dot::hi) ? 16 : 0);
}

template <class Form>
Bits mad24(Bits a, Bits b, Bits c) {
  return sum<Form>(mul24<Form>(a, b), c, 0);
}

template <class Form>
Bits sad(Bits a, Bits b, Bits c) {
  return c + (as<Form::type>(a) < as<Form::type>(b) ? b - a : a - b);
}

/// The sum of `c` and the products of `a`'s parts with `b`'s bytes.
template <class Form, int parts>
ISOGRID_INLINE Bits dot_product(Bits a, Bits b, Bits c) {
  using OfA = Integer<Form::nth_type(0), 32 / parts>;
  using OfB = Integer<Form::nth_type(1), 8>;
  repeat<parts>([&](int at) { c += static_cast<OfA>(a >> 32 / parts * at) * static_cast<OfB>(b >> 8 * at); });
  return c;
}

template <class Form>
Bits dp4a(Bits a, Bits b, Bits c) {
  return dot_product<Form, 4>(a, b, c);
}

template <class Form>
Bits dp2a(Bits a, Bits b, Bits c) {
  return dot_product<Form, 2>(a, Form::has(dot::hi) ? b >> 16 : b, c);
}

template <class Form>
Bits div(Bits a, Bits b) {
  if constexpr (!is_float(Form::type)) {
    return as<Form::type>(a) / as<Form::type>(b);
  } else if constexpr (Form::has(dot::approx)) {
    // It multiplies by a reciprocal, which is zero where it would be subnormal.
    return on_reals<Form>(
        [](float x, float y) { return __builtin_fabsf(y) > 0x1p126F ? x * (0 / y) : x / y; }, a, b);
  } else {
    return arithmetic<Form, FloatOp::divide>(a, b);
  }
}

template <class Form>
Bits rem(Bits a, Bits b) {
  return as<Form::type>(a) % as<Form::type>(b);
}

template <class Form>
Bits neg(Bits a) {
  if constexpr (is_float(Form::type))
    return on_reals<Form>([](auto x) { return -x; }, a);
  else
    return 0 - a;
}

template <class Form>
Bits abs(Bits a) {
  if constexpr (is_float(Form::type))
    return on_reals<Form>([](auto x) { return __builtin_signbit(x) ? -x : x; }, a);
  else
    return as<Form::type>(a) < 0 ? 0 - a : a;
}

template <class Form, bool wants_greater>
ISOGRID_INLINE Bits extreme(Bits a, Bits b) {
  if constexpr (is_float(Form::type)) {
    constexpr Bits sign = Form::has(dot::xorsign) ? sign_bit(Form::element) : 0;
    const auto x = real<Form>(a & ~sign), y = real<Form>(b & ~sign);
    auto chosen = wants_greater ? greater(x, y) : lesser(x, y);
    if (Form::has(dot::NaN) && __builtin_isunordered(x, y)) chosen = x + y;
    return result<Form>(chosen) | (__builtin_isnan(chosen) ? 0 : (a ^ b) & sign);
  } else {
    const auto x = as<Form::element>(a), y = as<Form::element>(b), chosen = (x < y) == wants_greater ? y : x;
    return Form::has(dot::relu) && chosen < 0 ? 0 : chosen;
  }
}

template <class Form>
Bits min(Bits a, Bits b) {
  return each_element<Form>([](Bits x, Bits y) { return extreme<Form, false>(x, y); }, a, b);
}

template <class Form>
Bits max(Bits a, Bits b) {
  return each_element<Form>([](Bits x, Bits y) { return extreme<Form, true>(x, y); }, a, b);
}

template <class Form>
Bits copysign(Bits sign_from, Bits magnitude_from) {
  constexpr Bits sign = sign_bit(Form::type);
  return (sign_from & sign) | (magnitude_from & ~sign);
}

template <class Form>
Bits sqrt(Bits a) {
  return arithmetic<Form, FloatOp::sqrt>(a);
}

/// The approximations of 64 bits with `.ftz` read and write only the upper word.
template <class Form, class Work>
ISOGRID_INLINE Bits reciprocal(Work work, Bits a) {
  constexpr bool is_gross = Form::type == dot::f64 && Form::has(dot::approx) && Form::has(dot::ftz);
  if (!is_gross) return on_reals<Form>(work, a);
  constexpr Bits upper = ~0ULL << 32, nan = ~0ULL >> 1;
  const Bits bits = on_reals<Form>(work, a & upper);
  return (__builtin_isnan(decoded<dot::f64>(bits)) ? nan : bits) & upper;
}

template <class Form>
Bits rcp(Bits a) {
  return reciprocal<Form>([](auto x) { return computed<Form, FloatOp::divide, decltype(x)>(1, x); }, a);
}

template <class Form>
Bits rsqrt(Bits a) {
  return reciprocal<Form>([](auto x) { return 1 / root(x); }, a);
}

#define ISOGRID_CC_APPROXIMATE(name, function)                     \
  template <class Form>                                            \
  Bits name(Bits a) {                                              \
    return on_reals<Form>([](float x) { return function(x); }, a); \
  }

ISOGRID_CC_APPROXIMATE(sin, __builtin_sinf)
ISOGRID_CC_APPROXIMATE(cos, __builtin_cosf)
ISOGRID_CC_APPROXIMATE(lg2, __builtin_log2f)
ISOGRID_CC_APPROXIMATE(ex2, __builtin_exp2f)
ISOGRID_CC_APPROXIMATE(tanh, __builtin_tanhf)

#undef ISOGRID_CC_APPROXIMATE

}  // namespace isogrid::cc::ptx
