#pragma once

#include <concepts>
#include <type_traits>

#include "isogrid/core/math.hpp"

// Comparators, and the associative operators that go with `min` and `max`.
namespace isogrid {

namespace detail {

struct Less {
  template <class T>
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator()(const T& a, const T& b) const -> decltype(a < b) {
    return a < b;
  }
};

struct Greater {
  template <class T>
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator()(const T& a, const T& b) const -> decltype(b < a) {
    return b < a;
  }
};

struct Plus {
  template <class T>
    requires requires(const T& value) { value + value; }
  ISOGRID_HD ISOGRID_INLINE T operator()(const T& a, const T& b) const {
    if constexpr (PixelTraits<T>::is_vec) return make_pixel<T>([&](int c) { return (*this)(a[c], b[c]); });
#ifdef __CUDA_ARCH__
    // A bare sum would fuse with the product that made one of its terms, and round unlike the host's.
    else if constexpr (std::same_as<T, float>)
      return __fadd_rn(a, b);
    else if constexpr (std::same_as<T, double>)
      return __dadd_rn(a, b);
#endif
    else
      return static_cast<T>(a + b);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and an operator
#define ISOGRID_BITWISE(Name, op)                                      \
  struct Name {                                                        \
    template <std::integral T>                                         \
    ISOGRID_HD ISOGRID_INLINE constexpr T operator()(T a, T b) const { \
      return static_cast<T>(a op b);                                   \
    }                                                                  \
  };
// NOLINTEND(bugprone-macro-parentheses)
ISOGRID_BITWISE(BitAnd, &)
ISOGRID_BITWISE(BitOr, |)
#undef ISOGRID_BITWISE

}  // namespace detail

ISOGRID_CONSTANT detail::Less less{};
ISOGRID_CONSTANT detail::Greater greater{};

/// The sum has the type of its terms: widen bytes first.
ISOGRID_CONSTANT detail::Plus plus{};
ISOGRID_CONSTANT detail::BitAnd bit_and{};
ISOGRID_CONSTANT detail::BitOr bit_or{};

namespace detail {

/// C++ would pass floats to a function of two ints, and drop their fractions in silence. Braces would not.
template <class F, class T>
concept TakesTwo = std::is_class_v<F> && std::invocable<const F&, const T&, const T&> &&
                   (!std::is_arithmetic_v<T> || !requires { &F::operator(); } ||
                    requires(const F& f, const T& value) { f({value}, {value}); });

template <class Compare, class Key>
concept Comparator = TakesTwo<Compare, Key> &&
                     std::same_as<std::invoke_result_t<const Compare&, const Key&, const Key&>, bool>;

/// A comparator gives a bool, which would convert back to a number.
template <class Op, class T>
concept Operator = TakesTwo<Op, T> && (std::same_as<T, bool> || !Comparator<Op, T>) &&
                   std::convertible_to<std::invoke_result_t<const Op&, const T&, const T&>, T>;

template <class Op, class T>
ISOGRID_HD constexpr bool check_operator() {
  static_assert(
      Operator<Op, T>,
      "isogrid: the operator of a reduction or a scan must take two of its values, without narrowing "
      "them, and return a third");
  return Operator<Op, T>;
}

template <class Compare, class Key>
ISOGRID_HD constexpr bool check_comparator() {
  static_assert(Comparator<Compare, Key>,
                "isogrid: a comparator must take two keys, without narrowing them, and return a bool");
  return Comparator<Compare, Key>;
}

template <class Compare>
concept BuiltInOrder = std::same_as<Compare, Less> || std::same_as<Compare, Greater>;

template <std::floating_point T>
ISOGRID_HD ISOGRID_INLINE bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression): true of NaN alone
}

/// Whether `challenger` wins over a key that came before it. Under `less` and `greater` the first NaN wins.
template <class Compare, class Key>
ISOGRID_HD ISOGRID_INLINE bool beats(const Compare& compare, const Key& challenger, const Key& holder) {
  if constexpr (BuiltInOrder<Compare> && std::floating_point<Key>)
    return !is_nan(holder) && (is_nan(challenger) || compare(challenger, holder));
  else
    return compare(challenger, holder);
}

/// `op(earlier, later)`, but `min` and `max` keep a NaN from either side, which makes them associative.
template <class Op, class T>
ISOGRID_HD ISOGRID_INLINE T combine(const Op& op, const T& earlier, const T& later) {
  if constexpr (std::same_as<Op, Min> && std::floating_point<T>)
    return select(beats(Less{}, later, earlier), later, earlier);
  else if constexpr (std::same_as<Op, Max> && std::floating_point<T>)
    return select(beats(Greater{}, later, earlier), later, earlier);
  else
    return static_cast<T>(op(earlier, later));
}

}  // namespace detail

}  // namespace isogrid
