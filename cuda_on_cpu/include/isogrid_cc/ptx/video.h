#pragma once

// The video instructions. Each takes its result's selector first.
//
// An H100 has no hardware for the scalar ones, and what stands in for them departs from PTX's manual where
// they saturate, merge a half or overflow. These give the H100's results.

#include "isogrid_cc/ptx/comparisons.h"

namespace isogrid::cc::ptx {

/// An operand such as `-a.b2` or `b.h10`.
struct Selection {
  Bits bits;
  int width;        ///< Of each part.
  int count;        ///< 0 if there is no selector.
  unsigned places;  ///< A hexadecimal digit for each part.
  bool is_negated;
};

template <Modifier type>
ISOGRID_INLINE long long part_of(Bits bits, int width, unsigned place) {
  return as<type>(extended<type>(as<type>(bits >> width * place), width));
}

template <Modifier type>
ISOGRID_INLINE long long selected(const Selection& operand) {
  return part_of<type>(operand.bits, operand.width, operand.places);
}

/// The types of the result and the operands. `vset` names none for its result.
template <class Form>
struct VideoTypes {
  static constexpr bool has_three = Form::nth_type(2) != dot::none;
  static constexpr Modifier d = has_three ? Form::type : dot::u32, a = Form::nth_type(has_three ? 1 : 0),
                            b = Form::nth_type(has_three ? 2 : 1);
};

template <Modifier type>
ISOGRID_INLINE long long saturated_scalar(long long value, int width) {
  if (width < 32) return ::min(static_cast<Bits>(value), low_bits(is_signed(type) ? width - 1 : width));
  return is_signed(type) ? clamped(value, width, true) : ::max(value, 0LL);
}

template <class Form, bool wraps = false, class Work>
ISOGRID_INLINE Bits scalar_video(Work work, Selection d, Selection a, Selection b, Selection c) {
  using Types = VideoTypes<Form>;
  long long value = work(selected<Types::a>(a), selected<Types::b>(b));
  if (Form::has(dot::sat)) value = saturated_scalar<Types::d>(value, d.width);
  const Integer<Types::d, 64> own = wraps ? as<dot::s32>(value) : value, other = as<Types::d>(c.bits);
  if (Form::has(dot::add)) return own + other;
  if (Form::has(dot::min)) return ::min(own, other);
  if (Form::has(dot::max)) return ::max(own, other);
  const unsigned first = d.width * d.places;
  return bfi<Form>(d.width == 16 ? own >> first : own, c.bits, first, d.width);
}

/// The operands' selectors choose among the parts of both, and the result's says which parts are made.
template <class Form, int parts, class Work>
ISOGRID_INLINE Bits packed_video(Work work, Selection d, Selection a, Selection b, Selection c) {
  using Types = VideoTypes<Form>;
  constexpr int width = 32 / parts;
  const Bits both = joined(as<dot::b32>(a.bits), as<dot::b32>(b.bits));
  Bits bits = c.bits;
  repeat<parts>([&](int at) {
    bool is_made = d.count == 0;
    repeat<parts>([&](int digit) { is_made |= digit < d.count && (d.places >> 4 * digit & 7) == at; });
    long long value = work(part_of<Types::a>(both, width, a.count > 0 ? a.places >> 4 * at & 7 : at),
                           part_of<Types::b>(both, width, b.count > 0 ? b.places >> 4 * at & 7 : parts + at));
    if (Form::has(dot::sat)) value = clamped(value, width, is_signed(Types::d));
    if (is_made) bits = Form::has(dot::add) ? bits + value : bfi<Form>(value, bits, width * at, width);
  });
  return bits;
}

/// The shifter has 34 bits.
template <class Form>
ISOGRID_INLINE long long shifted_left(long long x, long long count) {
  const long long value = x << limited<Form>(count) << 30 >> 30;
  return Form::has(dot::sat) ? ::min(value, 0xffff'ffffLL) : value;
}

#define ISOGRID_CC_VIDEO(name, scheme, ...)                                                       \
  template <class Form>                                                                           \
  Bits name(Selection d, Selection a, Selection b, Selection c = {}) {                            \
    return scheme([](long long x, long long y) -> long long { return __VA_ARGS__; }, d, a, b, c); \
  }
#define ISOGRID_CC_PACKED_VIDEO(name, ...)                        \
  ISOGRID_CC_VIDEO(name##2, (packed_video<Form, 2>), __VA_ARGS__) \
  ISOGRID_CC_VIDEO(name##4, (packed_video<Form, 4>), __VA_ARGS__)
#define ISOGRID_CC_ANY_VIDEO(name, ...) \
  ISOGRID_CC_VIDEO(name, scalar_video<Form>, __VA_ARGS__) ISOGRID_CC_PACKED_VIDEO(name, __VA_ARGS__)

ISOGRID_CC_VIDEO(vadd, (scalar_video<Form, true>), x + y)
ISOGRID_CC_VIDEO(vsub, (scalar_video<Form, true>), x - y)
ISOGRID_CC_PACKED_VIDEO(vadd, x + y)
ISOGRID_CC_PACKED_VIDEO(vsub, x - y)
ISOGRID_CC_ANY_VIDEO(vabsdiff, x < y ? y - x : x - y)
ISOGRID_CC_ANY_VIDEO(vmin, x < y ? x : y)
ISOGRID_CC_ANY_VIDEO(vmax, x < y ? y : x)
ISOGRID_CC_ANY_VIDEO(vset, holds<Form>(x, y))
ISOGRID_CC_PACKED_VIDEO(vavrg, (x + y + (x + y >= 0 ? 1 : 0)) >> 1)
ISOGRID_CC_VIDEO(vshl, scalar_video<Form>, shifted_left<Form>(x, y))
ISOGRID_CC_VIDEO(vshr, scalar_video<Form>, x >> limited<Form>(y))

#undef ISOGRID_CC_ANY_VIDEO
#undef ISOGRID_CC_PACKED_VIDEO
#undef ISOGRID_CC_VIDEO

template <class Form>
Bits vmad(Selection /*d*/, Selection a, Selection b, Selection c) {
  using Types = VideoTypes<Form>;
  const bool negates_product = a.is_negated != b.is_negated;
  const bool has_sign = is_signed(Types::a) || is_signed(Types::b) || negates_product || c.is_negated;
  const long long product = 1LL * as<dot::s32>(selected<Types::a>(a)) * as<dot::s32>(selected<Types::b>(b));
  const long long addend = as<dot::s32>(c.bits);
  long long value = (negates_product ? -product : product) + (c.is_negated ? -addend : addend);
  if (Form::has(dot::po)) ++value;
  value >>= Form::has(dot::shr7) ? 7 : (Form::has(dot::shr15) ? 15 : 0);
  return static_cast<Bits>(Form::has(dot::sat) ? clamped(value, 32, has_sign) : value);
}

}  // namespace isogrid::cc::ptx
