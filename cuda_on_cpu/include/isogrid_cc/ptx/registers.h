#pragma once

// A register is a bag of bits, of which each instruction reads only as many as its type has.

#include <cstdint>
#include <utility>

#include "isogrid_cc/device/warp.h"
#include "isogrid_cc/ptx/modifiers.h"

namespace isogrid::cc::ptx {

using Bits = unsigned long long;
using Bits128 = __uint128_t;

template <int width>
using Unsigned = std::conditional_t<
    (width <= 16), std::conditional_t<(width <= 8), std::uint8_t, std::uint16_t>,
    std::conditional_t<(width <= 32), std::uint32_t, std::conditional_t<(width <= 64), Bits, Bits128>>>;

template <int width>
using Signed =
    std::conditional_t<(width <= 16), std::conditional_t<(width <= 8), std::int8_t, std::int16_t>,
                       std::conditional_t<(width <= 32), std::int32_t,
                                          std::conditional_t<(width <= 64), long long, __int128_t>>>;

template <Modifier type, int width = width_of(type)>
using Integer = std::conditional_t<is_signed(type), Signed<width>, Unsigned<width>>;

/// The number that a register holds for an instruction of this type.
template <Modifier type>
ISOGRID_INLINE Integer<type> as(Bits128 bits) {
  return static_cast<Integer<type>>(bits);
}

ISOGRID_INLINE Bits low_bits(unsigned count) { return count < 64 ? (1ULL << count) - 1 : ~0ULL; }

/// The nearest number that has this many bits.
template <class Number>
Number clamped(Number value, int width, bool has_sign) {
  const Number highest = (Number{1} << (has_sign ? width - 1 : width)) - 1,
               lowest = has_sign ? -highest - 1 : 0;
  if (value < lowest) return lowest;
  return value > highest ? highest : value;
}

/// Applies `work` to the operands, or to their low and their high halves if they are pairs.
template <class Form, class Work, class... Operands>
ISOGRID_INLINE Bits each_element(Work work, Operands... operands) {
  constexpr int width = Form::width;
  if constexpr (is_pair(Form::type))
    return (static_cast<Bits>(work(operands...)) & low_bits(width)) |
           static_cast<Bits>(work(operands >> width...)) << width;
  else
    return work(operands...);
}

// --- Operands such as `{a, b}`, and results such as `d|p`

template <int length>
struct Vector {
  Bits at[length];
};

template <class... Elements>
ISOGRID_INLINE Vector<sizeof...(Elements)> vector_of(Elements... elements) {
  return {{static_cast<Bits>(elements)...}};
}

template <class Operand>
struct LengthOf : std::integral_constant<int, 1> {};
template <int length>
struct LengthOf<Vector<length>> : std::integral_constant<int, length> {};

template <int length>
ISOGRID_INLINE Bits element(const Vector<length>& vector, int index) {
  return vector.at[index];
}
template <class Scalar>
ISOGRID_INLINE Scalar element(const Scalar& scalar, int /*index*/) {
  return scalar;
}

template <class Make, int... index>
ISOGRID_INLINE auto generate(Make make, std::integer_sequence<int, index...> /*all*/) {
  if constexpr (sizeof...(index) == 1)
    return make(0);
  else
    return Vector<sizeof...(index)>{{static_cast<Bits>(make(index))...}};
}

/// `{make(0), make(1), ...}`, with no loop that would keep the result out of registers.
template <int length, class Make>
ISOGRID_INLINE auto generate(Make make) {
  return generate(make, std::make_integer_sequence<int, length>{});
}

template <int length, class Work>
ISOGRID_INLINE void repeat(Work work) {
  generate<length>([&](int index) { return work(index), 0; });
}

// --- Between an `asm` statement's operands and registers

template <char constraint>
using Register = std::conditional_t<constraint == 'q', Bits128, Bits>;

/// The scalar that an object such as `cute::Int<3>{}` stands for.
template <char constraint, class T>
ISOGRID_INLINE auto converted(T& value) {
  if constexpr (std::is_convertible<T&, const volatile void*>::value)
    return static_cast<const volatile void*>(value);
  else
    return static_cast<std::conditional_t<constraint == 'f' || constraint == 'd', double, Bits>>(value);
}

template <char constraint, class T>
ISOGRID_INLINE Register<constraint> input(T value) {
  constexpr bool is_number = std::is_arithmetic<T>::value || std::is_enum<T>::value;
  // A `__half` converts to numbers too, but an instruction wants its bits.
  constexpr bool fills_a_half = constraint == 'h' && sizeof(T) == 2;
  if constexpr (std::is_class<T>::value && std::is_convertible<T&, bool>::value && !fills_a_half)
    return input<constraint>(converted<constraint>(value));
  else if constexpr (is_number && constraint == 'f' && !std::is_same<T, float>::value)
    return __builtin_bit_cast(std::uint32_t, static_cast<float>(value));
  else if constexpr (is_number && constraint == 'd')
    return __builtin_bit_cast(Bits, static_cast<double>(value));
  else if constexpr (is_number && !std::is_floating_point<T>::value)
    return static_cast<Register<constraint>>(value);
  else if constexpr (std::is_null_pointer<T>::value)
    return 0;
  else
    return __builtin_bit_cast(Unsigned<8 * sizeof(T)>, value);
}

template <char constraint, class T>
ISOGRID_INLINE void output(T& variable, Register<constraint> bits) {
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_same<Plain, bool>::value)
    variable = static_cast<std::uint16_t>(bits) != 0;
  else
    variable = __builtin_bit_cast(Plain, static_cast<Unsigned<8 * sizeof(T)>>(bits));
}

/// What a thread keeps from one `asm` statement to another.
template <class Kind, int number>
ISOGRID_INLINE Kind& lasting() {
  static __thread Kind of_thread[1024];
  return of_thread[thread_rank()];
}

}  // namespace isogrid::cc::ptx
