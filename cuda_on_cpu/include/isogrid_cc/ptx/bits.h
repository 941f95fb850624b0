#pragma once

// Logic, shifts, bit fields and moves.

#include "isogrid_cc/device/integers.h"
#include "isogrid_cc/ptx/registers.h"

namespace isogrid::cc::ptx {

template <class Form>
Bits and_(Bits a, Bits b) {
  return a & b;
}

template <class Form>
Bits or_(Bits a, Bits b) {
  return a | b;
}

template <class Form>
Bits xor_(Bits a, Bits b) {
  return a ^ b;
}

template <class Form>
Bits not_(Bits a) {
  return a ^ low_bits(Form::width);
}

template <class Form>
Bits cnot(Bits a) {
  return as<Form::type>(a) == 0 ? 1 : 0;
}

/// Joins a test with the predicate that `.and`, `.or` or `.xor` brings.
template <class Form>
ISOGRID_INLINE bool combined(bool holds, Bits predicate) {
  if (Form::has(dot::and_)) return holds && predicate != 0;
  if (Form::has(dot::or_)) return holds || predicate != 0;
  return Form::has(dot::xor_) ? holds != (predicate != 0) : holds;
}

template <class Form>
Vector<2> lop3(Bits a, Bits b, Bits c, Bits table, Bits predicate = 0) {
  Bits bits = 0;
  repeat<8>([&](int row) {
    const Bits matches = ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    bits |= matches & (0 - (table >> row & 1));
  });
  return vector_of(bits, combined<Form>(as<dot::b32>(bits) != 0, predicate));
}

// The device compiler gives a shift by the width or more a GPU's result.

template <class Form>
Bits shl(Bits a, Bits count) {
  return as<Form::type>(a) << as<dot::u32>(count);
}

template <class Form>
Bits shr(Bits a, Bits count) {
  return as<Form::type>(a) >> as<dot::u32>(count);
}

/// A count of bits after `.clamp` or `.wrap`.
template <class Form>
ISOGRID_INLINE unsigned limited(Bits count) {
  return Form::has(dot::clamp) ? ::min(as<dot::u32>(count), 32U) : count & 31;
}

template <class Form>
Bits shf(Bits low, Bits high, Bits count) {
  const Bits both = joined(as<dot::b32>(low), as<dot::b32>(high));
  return Form::has(dot::l) ? both << limited<Form>(count) >> 32 : both >> limited<Form>(count);
}

template <class Form>
Bits popc(Bits a) {
  return Form::width == 32 ? __popc(as<dot::b32>(a)) : __popcll(a);
}

template <class Form>
Bits clz(Bits a) {
  return Form::width == 32 ? __clz(as<dot::s32>(a)) : __clzll(as<dot::s64>(a));
}

template <class Form>
Bits brev(Bits a) {
  return __brevll(a) >> (64 - Form::width);
}

template <class Form>
Bits bfind(Bits a) {
  const Bits zeros = clz<Form>(as<Form::type>(a) < 0 ? ~a : a);
  if (zeros == Form::width) return ~0U;
  return Form::has(dot::shiftamt) ? zeros : Form::width - 1 - zeros;
}

template <class Form>
Bits fns(Bits mask, Bits base, Bits offset) {
  return __fns(as<dot::b32>(mask), as<dot::u32>(base), as<dot::s32>(offset));
}

/// The low `length` bits, with the highest of them repeated above if the type has a sign.
template <Modifier type>
ISOGRID_INLINE Bits extended(Integer<type> value, unsigned length) {
  constexpr unsigned width = width_of(type);
  const unsigned spare = length < width ? width - length : 0;
  return length == 0 ? 0 : static_cast<Integer<type>>(value << spare) >> spare;
}

/// A field's place or length. Only the forms of 32 bits cut it to a byte.
template <class Form>
ISOGRID_INLINE unsigned extent(Bits count) {
  return Form::width == 32 ? as<dot::u8>(count) : as<dot::u32>(count);
}

template <class Form>
Bits bfe(Bits a, Bits first, Bits length) {
  return extended<Form::type>(as<Form::type>(a) >> extent<Form>(first), extent<Form>(length));
}

template <class Form>
Bits bfi(Bits field, Bits into, Bits first, Bits length) {
  const Bits mask = low_bits(extent<Form>(length)) << extent<Form>(first);
  return (into & ~mask) | (field << extent<Form>(first) & mask);
}

template <class Form>
Bits szext(Bits a, Bits length) {
  return extended<Form::type>(as<Form::type>(a), limited<Form>(length));
}

template <class Form>
Bits bmsk(Bits first, Bits length) {
  return low_bits(limited<Form>(length)) << limited<Form>(first);
}

/// A mode is a table of four ordinary selectors.
template <class Form>
constexpr Bits selectors_of_mode() {
  if (Form::has(dot::f4e)) return 0x6543'5432'4321'3210;
  if (Form::has(dot::b4e)) return 0x0123'7012'6701'5670;
  if (Form::has(dot::rc8)) return 0x3333'2222'1111'0000;
  if (Form::has(dot::ecl)) return 0x3333'3222'3211'3210;
  if (Form::has(dot::ecr)) return 0x3210'2210'1110'0000;
  return Form::has(dot::rc16) ? 0x3232'1010'3232'1010 : 0;
}

template <class Form>
Bits prmt(Bits low, Bits high, Bits selectors) {
  constexpr Bits mode = selectors_of_mode<Form>();
  if (mode != 0) selectors = mode >> 16 * (selectors & 3);
  const Bits both = joined(as<dot::b32>(low), as<dot::b32>(high));
  std::uint32_t bytes = 0;
  repeat<4>([&](int at) {
    const Bits selector = selectors >> 4 * at;
    const std::int8_t byte = as<dot::s8>(both >> 8 * (selector & 7));
    bytes |= as<dot::u8>((selector & 8) != 0 ? byte >> 7 : byte) << 8 * at;
  });
  return bytes;
}

template <class Form, class Source>
auto mov(Source source) {
  constexpr int length = LengthOf<Source>::value, width = Form::width / length;
  using Whole = Unsigned<Form::width>;
  Whole whole = 0;
  repeat<length>([&](int at) {
    whole |= static_cast<Whole>(static_cast<Unsigned<width>>(element(source, at))) << width * at;
  });
  return whole;
}

/// A `mov` into a vector.
template <class Form, class Source>
auto unpack(Source source) {
  constexpr int width = Form::width / Form::length;
  const auto whole = mov<Form>(source);
  return generate<Form::length>([&](int at) { return static_cast<Unsigned<width>>(whole >> width * at); });
}

}  // namespace isogrid::cc::ptx
