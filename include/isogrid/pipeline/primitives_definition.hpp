#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/core/exponential.hpp"
#include "isogrid/core/float16.hpp"
#include "isogrid/core/saturating.hpp"
#include "isogrid/core/standard.hpp"

// What the point operations of a Pipeline are made of. The CPU has a loop for each of these and each type
// that it takes, and a kernel that is compiled at run time calls them. None can fail, whatever its operands.
namespace isogrid::detail::primitive {

// clang-format off
/// Each, with the number of its operands.
#define ISOGRID_PRIMITIVES(X)                                                                          \
  X(add, 2) X(subtract, 2) X(multiply, 2) X(divide, 2) X(floor_divide, 2) X(modulo, 2) X(negative, 1) \
  X(abs, 1) X(min, 2) X(max, 2) X(fma, 3) X(sqrt, 1) X(floor, 1) X(rint, 1) X(exp, 1) X(exp2, 1)      \
  X(log, 1) X(log2, 1) X(pow, 2) X(less, 2) X(less_equal, 2) X(equal, 2) X(not_equal, 2)              \
  X(bit_and, 2) X(bit_or, 2) X(bit_xor, 2) X(invert, 1) X(shift_left, 2) X(shift_right, 2) X(select, 3)
// clang-format on

template <class T>
concept Whole = std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t>;
/// The types that arithmetic is done in. All others are converted to one of them first.
template <class T>
concept Computed = Whole<T> || Real<T>;
template <class T>
concept Ordered = Computed<T> || std::same_as<T, std::uint8_t> || std::same_as<T, std::uint16_t>;
template <class T>
concept Bits = Whole<T> || std::same_as<T, bool> || std::same_as<T, std::uint8_t>;

#define ISOGRID_PRIMITIVE(Concept) \
  template <Concept T>             \
  ISOGRID_HD ISOGRID_INLINE

ISOGRID_PRIMITIVE(Computed) T add(T a, T b) {
  if constexpr (Real<T>)
    return unfused_sum(a, b);
  else
    return nearest_in<T>(RoomyInteger<T, T>{a} + b);
}
ISOGRID_PRIMITIVE(Computed) T subtract(T a, T b) {
  if constexpr (Real<T>)
    return unfused_sum(a, -b);
  else
    return nearest_in<T>(RoomyInteger<T, T>{a} - b);
}
ISOGRID_PRIMITIVE(Computed) T multiply(T a, T b) {
  if constexpr (Real<T>)
    return unfused_product(a, b);
  else
    return saturating_product<T>(a, b);
}
ISOGRID_PRIMITIVE(Real) T divide(T a, T b) { return rounded_quotient(a, b); }

ISOGRID_PRIMITIVE(Computed) T negative(T a) {
  if constexpr (Real<T>)
    return -a;
  else
    return subtract(T{0}, a);
}

/// As in Python. An integer over 0 gives 0, as in NumPy.
ISOGRID_PRIMITIVE(Computed) T floor_divide(T a, T b) {
  if constexpr (Real<T>) {
    return isogrid::floor(divide(a, b));
  } else {
    if (b == 0 || b == -1) return b == 0 ? 0 : negative(a);
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
  }
}

/// It has the sign of `b`.
ISOGRID_PRIMITIVE(Computed) T modulo(T a, T b) {
  if constexpr (Real<T>) {
    // The rounded quotient may be the next whole number above the true one.
    const T rest = isogrid::fma(-floor_divide(a, b), b, a);
    return isogrid::select(both(rest != 0, (rest < 0) != (b < 0)), add(rest, b), rest);
  } else {
    const T rest = b == 0 || b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  }
}

ISOGRID_PRIMITIVE(Computed) T abs(T a) {
  if constexpr (Whole<T>) a = isogrid::max(a, -std::numeric_limits<T>::max());
  return isogrid::abs(a);
}
ISOGRID_PRIMITIVE(Ordered) T min(T a, T b) { return isogrid::min(a, b); }
ISOGRID_PRIMITIVE(Ordered) T max(T a, T b) { return isogrid::max(a, b); }
ISOGRID_PRIMITIVE(Real) T fma(T a, T b, T c) { return isogrid::fma(a, b, c); }
ISOGRID_PRIMITIVE(Real) T sqrt(T a) { return isogrid::sqrt(a); }
ISOGRID_PRIMITIVE(Real) T floor(T a) { return isogrid::floor(a); }
ISOGRID_PRIMITIVE(Real) T rint(T a) { return isogrid::rint(a); }
ISOGRID_PRIMITIVE(std::same_as<float>) T exp(T a) { return isogrid::exp(a); }
ISOGRID_PRIMITIVE(std::same_as<float>) T exp2(T a) { return isogrid::exp2(a); }
ISOGRID_PRIMITIVE(std::same_as<float>) T log(T a) { return isogrid::log(a); }
ISOGRID_PRIMITIVE(std::same_as<float>) T log2(T a) { return isogrid::log2(a); }
ISOGRID_PRIMITIVE(std::same_as<float>) T pow(T a, T b) { return isogrid::pow(a, b); }

ISOGRID_PRIMITIVE(Ordered) bool less(T a, T b) { return a < b; }
ISOGRID_PRIMITIVE(Ordered) bool less_equal(T a, T b) { return a <= b; }
ISOGRID_PRIMITIVE(Ordered) bool equal(T a, T b) { return a == b; }
ISOGRID_PRIMITIVE(Ordered) bool not_equal(T a, T b) { return a != b; }

ISOGRID_PRIMITIVE(Bits) T bit_and(T a, T b) { return static_cast<T>(+a & +b); }
ISOGRID_PRIMITIVE(Bits) T bit_or(T a, T b) { return static_cast<T>(+a | +b); }
ISOGRID_PRIMITIVE(Bits) T bit_xor(T a, T b) { return static_cast<T>(+a ^ +b); }
ISOGRID_PRIMITIVE(Bits) T invert(T a) {
  if constexpr (std::same_as<T, bool>)
    return !a;
  else
    return static_cast<T>(~a);
}

// A count that is negative, or as large as the type is wide, shifts every bit out.
ISOGRID_PRIMITIVE(Whole) T shift_left(T a, T count) {
  using Unsigned = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  return static_cast<Unsigned>(count) < 8 * sizeof(T) ? static_cast<T>(static_cast<Unsigned>(a) << count) : 0;
}
ISOGRID_PRIMITIVE(Whole) T shift_right(T a, T count) {
  constexpr T most = 8 * sizeof(T) - 1;
  return a >> (count < 0 ? most : isogrid::min(count, most));
}

ISOGRID_PRIMITIVE(class) T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

#undef ISOGRID_PRIMITIVE

}  // namespace isogrid::detail::primitive
