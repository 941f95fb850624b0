#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/ops/folds/composites.hpp"
#include "isogrid/ops/functional.hpp"

namespace isogrid::detail {

template <class Real>
struct FloatSum {
  using State = Real;
  static constexpr bool any_order = false;

  ISOGRID_HD ISOGRID_INLINE static State identity() { return 0; }
  ISOGRID_HD ISOGRID_INLINE static State combine(State earlier, State later) {
    return Plus{}(earlier, later);
  }

  template <class T>
  ISOGRID_HD ISOGRID_INLINE static State lift(T value, Index) {
    return static_cast<State>(value);
  }

  /// Adding the identity turns -0 into 0, and executors add it in different places.
  ISOGRID_HD ISOGRID_INLINE static Real finish(State sum) { return combine(sum, 0); }
};

/// Wraps at 2^64.
template <std::integral T>
struct IntegerSum {
  using State = std::uint64_t;
  using Total = std::conditional_t<std::is_signed_v<T> || std::same_as<T, bool>, std::int64_t, std::uint64_t>;
  static constexpr bool any_order = true;

  ISOGRID_HD ISOGRID_INLINE static State identity() { return 0; }
  ISOGRID_HD ISOGRID_INLINE static State combine(State earlier, State later) { return earlier + later; }
  ISOGRID_HD ISOGRID_INLINE static Total finish(State sum) { return static_cast<Total>(sum); }

  /// A scan is short, so small numbers cannot overflow an int.
  template <class Values>
  ISOGRID_HD ISOGRID_INLINE static State scan(const Values& values, int begin, int end, Index) {
    using Partial = std::conditional_t<sizeof(T) <= 2, int, State>;
    Partial sum = 0;
    ISOGRID_UNROLL
    for (int i = begin; i < end; ++i) sum += static_cast<Partial>(select<T>(values.kept(i), values[i], 0));
    return static_cast<State>(sum);
  }
};

struct Counting {
  using State = Index;
  static constexpr bool any_order = true;

  ISOGRID_HD ISOGRID_INLINE static State identity() { return 0; }
  ISOGRID_HD ISOGRID_INLINE static State combine(State earlier, State later) { return earlier + later; }
  ISOGRID_HD ISOGRID_INLINE static Index finish(State count) { return count; }

  template <class Values>
  ISOGRID_HD ISOGRID_INLINE static State scan(const Values& values, int begin, int end, Index) {
    int count = 0;
    ISOGRID_UNROLL
    for (int i = begin; i < end; ++i) count += values.kept(i) ? 1 : 0;
    return count;
  }
};

/// The type of a mean or a variance of T.
template <class T>
using RealFor = std::conditional_t<std::same_as<T, float>, float, double>;

/// An exact sum of 64-bit integers could wrap.
template <class T>
constexpr auto sum_for_mean() {
  if constexpr (std::integral<T> && sizeof(T) < 8)
    return IntegerSum<T>{};
  else
    return FloatSum<RealFor<T>>{};
}

template <class T, class Sum = decltype(sum_for_mean<T>())>
struct Averaging : Together<Sum, Counting> {
  ISOGRID_HD ISOGRID_INLINE static RealFor<T> finish(const Tuple<StateOf<Sum>, Index>& state) {
    if (get<1>(state) == 0) return std::numeric_limits<RealFor<T>>::quiet_NaN();
    const auto sum = static_cast<double>(Sum::finish(get<0>(state)));
    return static_cast<RealFor<T>>(sum / static_cast<double>(get<1>(state)));
  }
};

/// Integers whose squares can be added up exactly.
template <class T>
concept SmallInteger = std::integral<T> && sizeof(T) <= 2;

/// The exact count, sum and sum of squares of small integers, and from those their variance.
template <SmallInteger T>
struct IntegerSpread {
  struct State {
    std::int64_t count, sum;
    std::conditional_t<sizeof(T) == 1, std::uint64_t, __uint128_t> squares;
  };
  static constexpr bool any_order = true;

  ISOGRID_HD ISOGRID_INLINE static State identity() { return {0, 0, 0}; }

  ISOGRID_HD ISOGRID_INLINE static State combine(const State& earlier, const State& later) {
    return {earlier.count + later.count, earlier.sum + later.sum, earlier.squares + later.squares};
  }

  template <class Values>
  ISOGRID_HD ISOGRID_INLINE static State scan(const Values& values, int begin, int end, Index) {
    int count = 0, sum = 0;
    std::conditional_t<sizeof(T) == 1, std::uint32_t, std::uint64_t> squares = 0;
    ISOGRID_UNROLL
    for (int i = begin; i < end; ++i) {
      const int value = select<T>(values.kept(i), values[i], 0);
      count += values.kept(i) ? 1 : 0;
      sum += value;
      squares += static_cast<std::uint32_t>(value) * static_cast<std::uint32_t>(value);
    }
    return {count, sum, squares};
  }

  ISOGRID_HD ISOGRID_INLINE static double finish(const State& state) {
    if (state.count == 0) return std::numeric_limits<double>::quiet_NaN();
    const auto sum = static_cast<__uint128_t>(abs(state.sum));
    const __uint128_t spread = static_cast<__uint128_t>(state.count) * state.squares - sum * sum;
    const auto count = static_cast<double>(state.count);
    return isogrid::fma(static_cast<double>(static_cast<std::uint64_t>(spread >> 64)), 0x1p64,
                        static_cast<double>(static_cast<std::uint64_t>(spread))) /
           unfused_product(count, count);
  }
};

/// Chan's merge of two groups' means and squared deviations. Unlike a sum of squares, it loses nothing to a
/// mean that is far from zero.
template <class T>
struct Spread {
  struct State {
    double count, mean, squares;
  };
  static constexpr bool any_order = false;

  ISOGRID_HD ISOGRID_INLINE static State identity() { return {0, 0, 0}; }

  /// The product is NaN for an infinity or a NaN, and else zero.
  ISOGRID_HD ISOGRID_INLINE static State lift(T value, Index) {
    const auto number = static_cast<double>(value);
    return {1, number, std::integral<T> ? 0 : unfused_product(number, 0.0)};
  }

  ISOGRID_HD ISOGRID_INLINE static State combine(const State& earlier, const State& later) {
    if (later.count == 0) return earlier;
    if (earlier.count == 0) return later;
    const double count = earlier.count + later.count,
                 share = earlier.count == later.count ? 0.5 : later.count / count;
    const double gap = Plus{}(later.mean, -earlier.mean);
    const double weighted = gap * (earlier.count * share);
    return {count, isogrid::fma(gap, share, earlier.mean),
            isogrid::fma(weighted, gap, earlier.squares + later.squares)};
  }

  ISOGRID_HD ISOGRID_INLINE static RealFor<T> finish(const State& state) {
    if (state.count == 0) return std::numeric_limits<RealFor<T>>::quiet_NaN();
    return static_cast<RealFor<T>>(state.squares / state.count);
  }
};

}  // namespace isogrid::detail
