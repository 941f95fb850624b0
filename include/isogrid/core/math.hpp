#pragma once

#include "isogrid/core/integers.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/core/vec.hpp"

// Everything here gives the same bits on every processor, and vectorises. Most of libm does neither.
// Before version 16, clang lets a call or a choice keep -ffast-math in spite of a pragma, unless it stands
// inside a conversion. This one costs nothing.
#if ISOGRID_RELAXED_MATH && defined(__clang__) && __clang_major__ < 16
#define ISOGRID_STRICT(value)                                                          \
  [&]<class Number = std::remove_cvref_t<decltype(value)>>() -> Number {               \
    using Wide = std::conditional_t<std::floating_point<Number>, long double, Number>; \
    return static_cast<Number>(static_cast<Wide>(value));                              \
  }()
#else
#define ISOGRID_STRICT(value) value
#endif

namespace isogrid {

namespace detail {

template <class To, class From>
  requires(sizeof(To) == sizeof(From))
ISOGRID_HD ISOGRID_INLINE To bit_cast(const From& from) {
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

template <class T>
using NumberOf = std::conditional_t<std::same_as<T, CheckedInt>, int, T>;

template <class A, class B>
using Common = std::common_type_t<NumberOf<A>, NumberOf<B>>;

/// Numbers of two types, one of which holds the other: an int and an Index, but not an int and a size_t.
template <class A, class B>
concept Mixable =
    !std::same_as<A, B> && Widens<NumberOf<A>, Common<A, B>> && Widens<NumberOf<B>, Common<A, B>>;

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <std::floating_point T>
ISOGRID_HD ISOGRID_INLINE bool is_nan(T value) {
#if ISOGRID_RELAXED_MATH
  // By its bits, because a collective is inlined into the user's kernel, whose flags then hold for it.
  if constexpr (Real<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits infinity = ~Bits{0} << std::numeric_limits<T>::digits;
    return static_cast<Bits>(bit_cast<Bits>(value) << 1) > infinity;
  }
#endif
  return value != value;  // NOLINT(misc-redundant-expression): true of NaN alone
}

// && and || with no branch, which would stop the vectoriser.
// NOLINTBEGIN(readability-implicit-bool-conversion): the bitwise operators are the point
ISOGRID_HD ISOGRID_INLINE constexpr bool both(bool a, bool b) { return a & b; }
ISOGRID_HD ISOGRID_INLINE constexpr bool either(bool a, bool b) { return a | b; }
// NOLINTEND(readability-implicit-bool-conversion)

struct Min {
  /// `a`, unless `b` is less.
  template <class T>
  ISOGRID_HD ISOGRID_INLINE constexpr T operator()(T a, T b) const {
    return ISOGRID_STRICT(b < a ? b : a);
  }

  template <class A, Mixable<A> B>
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator()(A a, B b) const {
    return (*this)(static_cast<Common<A, B>>(a), static_cast<Common<A, B>>(b));
  }
};

struct Max {
  /// `a`, unless `b` is greater.
  template <class T>
  ISOGRID_HD ISOGRID_INLINE constexpr T operator()(T a, T b) const {
    return ISOGRID_STRICT(a < b ? b : a);
  }

  template <class A, Mixable<A> B>
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator()(A a, B b) const {
    return (*this)(static_cast<Common<A, B>>(a), static_cast<Common<A, B>>(b));
  }
};

}  // namespace detail

ISOGRID_CONSTANT detail::Min min{};
ISOGRID_CONSTANT detail::Max max{};

/// Both values are computed, so there is no branch to stop the vectoriser.
template <class T>
ISOGRID_HD ISOGRID_INLINE constexpr T select(bool condition, T if_true, T if_false) {
  return ISOGRID_STRICT(condition ? if_true : if_false);
}

template <class A, detail::Mixable<A> B>
ISOGRID_HD ISOGRID_INLINE constexpr auto select(bool condition, A if_true, B if_false) {
  using Common = detail::Common<A, B>;
  return isogrid::select(condition, static_cast<Common>(if_true), static_cast<Common>(if_false));
}

/// A NaN stays a NaN.
template <class T>
ISOGRID_HD ISOGRID_INLINE constexpr T clamp(T value, std::type_identity_t<T> low,
                                            std::type_identity_t<T> high) {
  return min(max(value, low), high);
}

template <class T>
  requires std::is_arithmetic_v<T>
ISOGRID_HD ISOGRID_INLINE T abs(T value) {
  if constexpr (std::same_as<T, float>)
    return ISOGRID_STRICT(__builtin_fabsf(value));
  else if constexpr (std::same_as<T, double>)
    return ISOGRID_STRICT(__builtin_fabs(value));
  else if constexpr (std::is_signed_v<T>)
    return value < 0 ? static_cast<T>(-value) : value;
  else
    return value;
}

#ifdef __CUDA_ARCH__
#define ISOGRID_PER_SIDE(device, host) device
#else
#define ISOGRID_PER_SIDE(device, host) host
#endif

/// a * b + c with one rounding.
ISOGRID_HD ISOGRID_INLINE float fma(float a, float b, float c) {
  return ISOGRID_PER_SIDE(__fmaf_rn(a, b, c), ISOGRID_STRICT(__builtin_fmaf(a, b, c)));
}
ISOGRID_HD ISOGRID_INLINE double fma(double a, double b, double c) {
  return ISOGRID_PER_SIDE(__fma_rn(a, b, c), ISOGRID_STRICT(__builtin_fma(a, b, c)));
}

ISOGRID_HD ISOGRID_INLINE float sqrt(float x) {
  return ISOGRID_PER_SIDE(__fsqrt_rn(x), ISOGRID_STRICT(__builtin_sqrtf(x)));
}
ISOGRID_HD ISOGRID_INLINE double sqrt(double x) {
  return ISOGRID_PER_SIDE(__dsqrt_rn(x), ISOGRID_STRICT(__builtin_sqrt(x)));
}

ISOGRID_HD ISOGRID_INLINE float floor(float x) {
  return ISOGRID_PER_SIDE(::floorf(x), ISOGRID_STRICT(__builtin_floorf(x)));
}
ISOGRID_HD ISOGRID_INLINE double floor(double x) {
  return ISOGRID_PER_SIDE(::floor(x), ISOGRID_STRICT(__builtin_floor(x)));
}

/// To the nearest whole number; a tie goes to the even one.
ISOGRID_HD ISOGRID_INLINE float rint(float x) {
  return ISOGRID_PER_SIDE(::rintf(x), ISOGRID_STRICT(__builtin_rintf(x)));
}
ISOGRID_HD ISOGRID_INLINE double rint(double x) {
  return ISOGRID_PER_SIDE(::rint(x), ISOGRID_STRICT(__builtin_rint(x)));
}

namespace detail {

/// a * b, rounded before anything is added to it: compilers fuse a bare product into the next functor's sum,
/// and not all in the same places. A product of -0 comes out as +0.
template <class T>
ISOGRID_HD ISOGRID_INLINE T unfused_product(T a, T b) {
  if constexpr (Real<T>)
    return isogrid::fma(a, b, T{0});
  else
    return a * b;
}

/// a + b, kept from fusing with a product that made either.
template <class T>
ISOGRID_HD ISOGRID_INLINE T unfused_sum(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::same_as<T, float>)
    return __fadd_rn(a, b);
  else if constexpr (std::same_as<T, double>)
    return __dadd_rn(a, b);
  else
#endif
    return static_cast<T>(a + b);
}

/// a - b, kept from fusing with the product that made `a`.
ISOGRID_HD ISOGRID_INLINE float unfused_difference(float a, float b) {
  return ISOGRID_PER_SIDE(__fsub_rn(a, b), a - b);
}

/// a / b, correctly rounded even under nvcc's --use_fast_math.
ISOGRID_HD ISOGRID_INLINE float rounded_quotient(float a, float b) {
  return ISOGRID_PER_SIDE(__fdiv_rn(a, b), a / b);
}

ISOGRID_HD ISOGRID_INLINE double rounded_quotient(double a, double b) { return a / b; }

/// For a number that is not a NaN. The host clamps its bits as an integer, in half the instructions.
ISOGRID_HD ISOGRID_INLINE float clamp_to_unit(float x) {
  return ISOGRID_PER_SIDE(__saturatef(x),
                          bit_cast<float>(min(max(bit_cast<int>(x), 0), bit_cast<int>(1.0f))));
}

/// The one formula of every linear interpolation, scalar or SIMD.
ISOGRID_HD ISOGRID_INLINE float lerp(float a, float b, float weight_of_b) {
  return isogrid::fma(weight_of_b, unfused_difference(b, a), a);
}

template <class Total, class P>
ISOGRID_HD ISOGRID_INLINE Total add_weighted(const Total& total, const P& pixel, float weight) {
  return make_pixel<Total>(
      [&](int c) { return isogrid::fma(weight, static_cast<float>(channel(pixel, c)), channel(total, c)); });
}

template <Pixel P>
ISOGRID_HD ISOGRID_INLINE WithChannel<P, float> lerp_pixels(const P& a, const P& b, float weight_of_b) {
  return make_pixel<WithChannel<P, float>>([&](int c) {
    return lerp(static_cast<float>(channel(a, c)), static_cast<float>(channel(b, c)), weight_of_b);
  });
}

}  // namespace detail

#undef ISOGRID_PER_SIDE
#undef ISOGRID_STRICT

}  // namespace isogrid
