#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "isogrid/ops/folds/extremes.hpp"
#include "isogrid/ops/folds/sums.hpp"
#include "isogrid/patterns/cpu/reduce/strips.hpp"

// fold_leaf_strip(set, fold, earlier, values, count, first) is the state of one strip. `earlier` is the state
// of some values before it in the same result: a fold may leave out what cannot win against those.
namespace isogrid::detail {

/// Two levels of a tree in which each node has `fan` children.
template <class Fold>
struct Levels {
  static constexpr int fan = 4;
  StateOf<Fold> states[2][strip_length / fan + fan];
};

/// Each level of the tree is one loop over the level below.
template <class Fold, class Values>
ISOGRID_INLINE StateOf<Fold> fold_levels(const Fold& fold, const Values& values, int count, Index first,
                                         Levels<Fold>& levels) {
  constexpr int fan = Levels<Fold>::fan;
  StateOf<Fold>*below = levels.states[0], *above = levels.states[1];

  int length = count / fan;
  ISOGRID_INDEPENDENT_ITERATIONS
  for (int i = 0; i < length; ++i) below[i] = fold_leaf<fan>(fold, values, i * fan, first);
  if (count % fan != 0) {
    const auto padded = [&](int i) {
      return i < count ? fold_leaf<1>(fold, values, i, first) : fold.identity();
    };
    below[length] = pairwise<fan>(fold, padded, length * fan);
    ++length;
  }

  while (length > 1) {
    for (; length % fan != 0; ++length) below[length] = fold.identity();
    length /= fan;
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int i = 0; i < length; ++i) above[i] = pairwise<fan>(fold, [&](int j) { return below[j]; }, i * fan);
    std::swap(below, above);
  }
  return below[0];
}

template <class Fold, class Values>
StateOf<Fold> fold_in_loops(InstructionSet set, const Fold& fold, Values values, int count, Index first) {
  StateOf<Fold> state;
  vectorized(set, [=, &fold, &state] {
    if constexpr (Fold::any_order) {
      state = fold.scan(values, 0, count, first);
    } else if constexpr (sizeof(Levels<Fold>) <= 16 * 1024) {
      Levels<Fold> levels;
      state = fold_levels(fold, values, count, first, levels);
    } else {
      state = fold_levels(fold, values, count, first, *Scratch<Levels<Fold>>{});
    }
  });
  return state;
}

template <class Fold, class Values>
StateOf<Fold> fold_leaf_strip(InstructionSet set, const Fold& fold, const StateOf<Fold>&, Values values,
                              int count, Index first) {
  return fold_in_loops(set, fold, values, count, first);
}

/// Each bit of the count is a subtree, with the smallest last. The library has routines for the larger ones.
template <class Fold>
  requires std::same_as<Fold, FloatSum<float>> || std::same_as<Fold, Spread<float>>
StateOf<Fold> fold_leaf_strip(InstructionSet set, const Fold& fold, const StateOf<Fold>&,
                              StripValues<float, false> values, int count, Index) {
  const auto from = [&](int place) { return values.planes + place * sizeof(float); };
  const int rest = count % shortest_subtree;
  StateOf<Fold> later = fold.identity();
  if (rest > 0)
    later = fold_in_loops(set, fold, StripValues<float, false>{from(count - rest), nullptr}, rest, 0);
  for (int end = count - rest; end > 0; end &= end - 1) {
    const int length = end & -end;
    if constexpr (std::same_as<Fold, FloatSum<float>>) {
      later = fold.combine(sum_subtree(set, from(end - length), length), later);
    } else {
      const auto [mean, squares] = spread_subtree(set, from(end - length), length);
      later = fold.combine({static_cast<double>(length), mean, squares}, later);
    }
  }
  return later;
}

/// An integer as wide as T, so that a loop over both keeps its vectors full.
template <class T>
using IntegerLike =
    std::conditional_t<sizeof(T) == 8, std::int64_t,
                       std::conditional_t<sizeof(T) == 4, std::int32_t,
                                          std::conditional_t<sizeof(T) == 2, std::int16_t, std::int8_t>>>;

/// Whether some value beats the holder.
template <BuiltInOrder Order, class T, class Values>
ISOGRID_INLINE bool any_beats(const Values& values, int count, T holder) {
  if constexpr (std::floating_point<T>)
    if (is_nan(holder)) return false;
  IntegerLike<T> found = 0;
  for (int i = 0; i < count; ++i) {
    const bool in_order = std::same_as<Order, Less> ? holder <= values[i] : holder >= values[i];
    found |= select<IntegerLike<T>>(both(values.kept(i), !in_order), -1, 0);
  }
  return found != 0;
}

/// An integer that ranks as the number does, with both zeros alike and every NaN first. Compilers vectorise
/// a search for the least integer, but not for the least float.
template <BuiltInOrder Order, class T>
ISOGRID_INLINE auto rank_key(T value) {
  if constexpr (std::floating_point<T>) {
    using Key = IntegerLike<T>;
    constexpr Key highest = std::numeric_limits<Key>::max();
    const auto bits = bit_cast<Key>(value);
    const Key magnitude = bits & highest;
    return select(is_nan(value), std::same_as<Order, Less> ? -highest : highest,
                  select(bits < 0, -magnitude, magnitude));
  } else {
    return value;
  }
}

/// Finds the best key, then the first place that has it: quicker than carrying places along. Gives -1 if no
/// value is kept.
template <BuiltInOrder Order, class Values>
ISOGRID_INLINE int place_of_best(const Values& values, int count) {
  using Key = decltype(rank_key<Order>(values[0]));
  Key best = worst<Order, Key>;
  for (int i = 0; i < count; ++i) {
    const Key key = select(values.kept(i), rank_key<Order>(values[i]), worst<Order, Key>);
    best = std::same_as<Order, Less> ? min(best, key) : max(best, key);
  }
  int place = count;
  for (int i = 0; i < count; ++i)
    place = min(place, select(both(values.kept(i), rank_key<Order>(values[i]) == best), i, count));
  return place < count ? place : -1;
}

template <class Order, class T, bool keeps_index, class Values>
Located<T> fold_leaf_strip(InstructionSet set, const Extreme<Order, T, keeps_index>& fold,
                           const Located<T>& earlier, Values values, int count, Index first) {
  int place = -1;
  vectorized(set, [=, &place] {
    if (earlier.index < 0 || any_beats<Order>(values, count, earlier.key))
      place = place_of_best<Order>(values, count);
  });
  return place < 0 ? fold.identity() : Located<T>{values[place], first + place};
}

template <int k, BuiltInOrder Order, class T, class Values>
  requires std::is_arithmetic_v<T>
Vec<Located<T>, k> fold_leaf_strip(InstructionSet set, const Leading<k, Order, T>& fold,
                                   const Vec<Located<T>, k>& earlier, Values values, int count, Index first) {
  bool may_rank = earlier[k - 1].index < 0;
  if (!may_rank)
    vectorized(
        set, [=, &may_rank, last = earlier[k - 1].key] { may_rank = any_beats<Order>(values, count, last); });
  return may_rank ? fold.scan(values, 0, count, first) : fold.identity();
}

/// For 1 to `strip_length` values.
template <class Fold, class Values>
StateOf<Fold> fold_strip(InstructionSet set, const Fold& fold, const StateOf<Fold>& earlier,
                         const Values& values, int count, Index first) {
  return gather(fold, earlier, values,
                [&](const auto& leaf, const auto& its_earlier, const auto& its_values) {
                  return fold_leaf_strip(set, leaf, its_earlier, its_values, count, first);
                });
}

}  // namespace isogrid::detail
