#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"

// Comparators, and the associative operators that go with `min` and `max`.
namespace isogrid {

namespace detail {

// A type's own operators are users' code too: see `call_user`.
#ifdef __CUDA_ARCH__
#define ISOGRID_CALLS_USER __device__
#else
#define ISOGRID_CALLS_USER
#endif

template <class T>
ISOGRID_CALLS_USER ISOGRID_INLINE auto own_less(const T& a, const T& b) {
  return a < b;
}

template <class T>
ISOGRID_CALLS_USER ISOGRID_INLINE auto own_sum(const T& a, const T& b) {
  return a + b;
}

#undef ISOGRID_CALLS_USER

struct Less {
  template <class T>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const T& a, const T& b) const -> decltype(a < b) {
    return own_less(a, b);
  }
};

struct Greater {
  template <class T>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const T& a, const T& b) const -> decltype(b < a) {
    return own_less(b, a);
  }
};

struct Plus {
  template <class T>
    requires requires(const T& value) { value + value; }
  ISOGRID_HD ISOGRID_INLINE T operator()(const T& a, const T& b) const {
    if constexpr (PixelTraits<T>::is_vec)
      return make_pixel<T>([&](int c) { return (*this)(a[c], b[c]); });
    else if constexpr (Real<T>)
      return unfused_sum(a, b);
    else
      return static_cast<T>(own_sum(a, b));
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

template <class Compare>
concept BuiltInOrder = std::same_as<Compare, Less> || std::same_as<Compare, Greater>;

/// Whether `challenger` wins over a key that came before it. Under `less` and `greater` the first NaN wins.
template <class Compare, class Key>
ISOGRID_HD ISOGRID_INLINE bool beats(const Compare& compare, const Key& challenger, const Key& holder) {
  if constexpr (BuiltInOrder<Compare> && is_float16<Key>) {
    return beats(compare, static_cast<float>(challenger), static_cast<float>(holder));
  } else if constexpr (BuiltInOrder<Compare> && std::floating_point<Key>) {
    // Two comparisons and no branch: a NaN fails the first.
    const bool held = std::same_as<Compare, Less> ? holder <= challenger : challenger <= holder;
    const bool settled = is_nan(holder);
    return (!held || (ISOGRID_RELAXED_MATH != 0 && is_nan(challenger))) && !settled;
  } else {
    return call_user(compare, challenger, holder);
  }
}

/// `op(earlier, later)`, but `min` and `max` keep a NaN from either side, which makes them associative.
template <class Op, class T>
ISOGRID_HD ISOGRID_INLINE T combine(const Op& op, const T& earlier, const T& later) {
  constexpr bool has_nan = std::floating_point<T> || is_float16<T>;
  if constexpr (std::same_as<Op, Min> && has_nan)
    return select(beats(Less{}, later, earlier), later, earlier);
  else if constexpr (std::same_as<Op, Max> && has_nan)
    return select(beats(Greater{}, later, earlier), later, earlier);
  else
    return static_cast<T>(call_user(op, earlier, later));
}

}  // namespace detail

}  // namespace isogrid
