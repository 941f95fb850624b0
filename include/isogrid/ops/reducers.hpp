#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/ops/folds/composites.hpp"
#include "isogrid/ops/folds/extremes.hpp"
#include "isogrid/ops/folds/sums.hpp"
#include "isogrid/ops/folds/users.hpp"

// What `reduce` can compute. `min` and `max` are reducers too. docs/reductions.md has the table of results.
namespace isogrid {

namespace detail {

/// Also an operator, for the collectives.
struct Sum : Plus {};
struct Mean {};
struct Variance {};
struct Count {};

template <BuiltInOrder Order>
struct Arg {};

template <class Reducer>
struct SkippingNans {};

template <int k, class Compare>
struct Best {
  Compare compare;
};

// The fold that each built-in reducer has for numbers of type T.
template <class T>
constexpr auto fold_of_numbers(Sum) {
  if constexpr (std::integral<T>)
    return IntegerSum<T>{};
  else
    return FloatSum<T>{};
}

template <class T>
constexpr auto fold_of_numbers(Mean) {
  return Averaging<T>{};
}

template <class T>
constexpr auto fold_of_numbers(Variance) {
  if constexpr (SmallInteger<T>)
    return IntegerSpread<T>{};
  else
    return Spread<T>{};
}

template <class T, class Order>
constexpr auto fold_of_numbers(Arg<Order>) {
  return Extreme<Order, T, true>{};
}

template <class T, class Reducer>
  requires std::same_as<Reducer, Min> || std::same_as<Reducer, Max>
constexpr auto fold_of_numbers(Reducer) {
  using Order = std::conditional_t<std::same_as<Reducer, Min>, Less, Greater>;
  if constexpr (std::integral<T>)
    return IntegerExtreme<Order, T>{};
  else
    return Extreme<Order, T, false>{};
}

template <class T, class Reducer>
constexpr auto fold_of_numbers(SkippingNans<Reducer>) {
  auto fold = fold_of_numbers<T>(Reducer{});
  if constexpr (std::integral<T>) {
    return fold;
  } else {
    if constexpr (requires { fold.key_of_none; }) fold.key_of_none = std::numeric_limits<T>::quiet_NaN();
    return WithoutNans<decltype(fold)>{{}, fold};
  }
}

/// What `fold_for` gives if the reducer cannot take the value.
struct NoFold {};

template <class Value, class Reducer>
auto fold_for([[maybe_unused]] const Reducer& reducer) {
  using Number = ChannelOf<Value>;
  if constexpr (std::same_as<Reducer, Count>)
    return Counting{};
  else if constexpr (UsersReducer<Reducer, Value>)
    return UsersFold<Reducer, Value>{reducer};
  else if constexpr (!std::is_arithmetic_v<Number> || !requires { fold_of_numbers<float>(reducer); })
    return NoFold{};
  else if constexpr (PixelTraits<Value>::is_vec)
    return PerChannel<decltype(fold_of_numbers<Number>(reducer)), channels_of<Value>>{
        {}, fold_of_numbers<Number>(reducer)};
  else
    return fold_of_numbers<Value>(reducer);
}

template <class Value, int k, class Compare>
auto fold_for([[maybe_unused]] const Best<k, Compare>& best) {
  if constexpr (Comparator<Compare, Value>)
    return Leading<k, Compare, Value>{best.compare};
  else
    return NoFold{};
}

}  // namespace detail

/// Integers add up in 64 bits.
ISOGRID_CONSTANT detail::Sum sum{};
ISOGRID_CONSTANT detail::Mean mean{};
/// Divides by the count, not by one less.
ISOGRID_CONSTANT detail::Variance variance{};
/// The number of values that `where` keeps; of all of them, without it.
ISOGRID_CONSTANT detail::Count count{};

/// A Located. The lowest index wins a tie, and the first NaN wins over any number.
ISOGRID_CONSTANT detail::Arg<detail::Less> argmin{};
ISOGRID_CONSTANT detail::Arg<detail::Greater> argmax{};

/// These leave NaNs out.
ISOGRID_CONSTANT detail::SkippingNans<detail::Sum> nan_sum{};
ISOGRID_CONSTANT detail::SkippingNans<detail::Mean> nan_mean{};
ISOGRID_CONSTANT detail::SkippingNans<detail::Variance> nan_variance{};
ISOGRID_CONSTANT detail::SkippingNans<detail::Min> nan_min{};
ISOGRID_CONSTANT detail::SkippingNans<detail::Max> nan_max{};
ISOGRID_CONSTANT detail::SkippingNans<detail::Arg<detail::Less>> nan_argmin{};
ISOGRID_CONSTANT detail::SkippingNans<detail::Arg<detail::Greater>> nan_argmax{};

/// The `k` values that `compare` puts first, best first: a Vec of k Located. Equal values stand in order of
/// index.
template <int k, class Compare>
detail::Best<k, Compare> best(Compare compare) {
  static_assert(k >= 1 && k <= 32, "isogrid: best<k> lives in registers, and keeps 1 to 32 values");
  return {compare};
}

}  // namespace isogrid
