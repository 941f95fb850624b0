#pragma once

// Comparisons and selections.

#include "isogrid_cc/ptx/bits.h"
#include "isogrid_cc/ptx/floats.h"

namespace isogrid::cc::ptx {

template <class Form, class Number>
ISOGRID_INLINE bool holds(Number a, Number b) {
  if (Form::has(dot::eq)) return a == b;
  if (Form::has(dot::ne)) return a < b || a > b;
  if (Form::has(dot::lt) || Form::has(dot::lo)) return a < b;
  if (Form::has(dot::le) || Form::has(dot::ls)) return a <= b;
  if (Form::has(dot::gt) || Form::has(dot::hi)) return a > b;
  if (Form::has(dot::ge) || Form::has(dot::hs)) return a >= b;
  if (Form::has(dot::equ)) return !(a < b || a > b);
  if (Form::has(dot::neu)) return a != b;
  if (Form::has(dot::ltu)) return !(a >= b);
  if (Form::has(dot::leu)) return !(a > b);
  if (Form::has(dot::gtu)) return !(a <= b);
  if (Form::has(dot::geu)) return !(a < b);
  return (a <= b || a > b) == Form::has(dot::num);
}

template <class Form, Modifier type>
ISOGRID_INLINE bool compare(Bits a, Bits b) {
  if constexpr (is_float(type))
    return holds<Form>(real<Form, type>(a), real<Form, type>(b));
  else
    return holds<Form>(as<type>(a), as<type>(b));
}

/// The second result is that of the opposite test, or of the high halves of pairs.
template <class Form>
Vector<2> setp(Bits a, Bits b, Bits predicate = 0) {
  const bool first = compare<Form, Form::element>(a, b);
  const bool second = is_pair(Form::type) ? compare<Form, Form::element>(a >> 16, b >> 16) : !first;
  return vector_of(combined<Form>(first, predicate), combined<Form>(second, predicate));
}

template <class Form>
Bits set(Bits a, Bits b, Bits predicate = 0) {
  constexpr Modifier from = Form::nth_type(1);
  Bits truth = low_bits(is_pair(from) ? 16 : Form::width);
  if constexpr (is_float(Form::type)) truth = encoded<Form, Form::element>(1.0F);
  const auto answer = [&](Bits x, Bits y) {
    return combined<Form>(compare<Form, element_of(from)>(x, y), predicate) ? truth : 0;
  };
  return each_element<Modifiers<from>>(answer, a, b);
}

template <class Form>
Bits selp(Bits a, Bits b, Bits predicate) {
  return predicate != 0 ? a : b;
}

template <class Form>
Bits slct(Bits a, Bits b, Bits c) {
  constexpr bool tests_float = Form::nth_type(1) == dot::f32;
  return (tests_float ? real<Form, dot::f32>(c) >= 0 : as<dot::s32>(c) >= 0) ? a : b;
}

template <class Form>
bool testp(Bits a) {
  const auto x = real<Form>(a);
  if (Form::has(dot::finite)) return __builtin_isfinite(x);
  if (Form::has(dot::infinite)) return __builtin_isinf(x);
  if (Form::has(dot::normal)) return __builtin_isnormal(x) || x == 0;
  if (Form::has(dot::subnormal)) return __builtin_isfinite(x) && !__builtin_isnormal(x) && x != 0;
  return __builtin_isnan(x) == Form::has(dot::notanumber);
}

}  // namespace isogrid::cc::ptx
