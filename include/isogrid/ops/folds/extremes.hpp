#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/ops/folds/fold.hpp"
#include "isogrid/ops/functional.hpp"

namespace isogrid {

/// A winning value, and its row-major position among those that it was reduced with: -1 if there were none.
template <class Key>
struct Located {
  Key key;
  Index index;

  bool operator==(const Located&) const = default;
};

namespace detail {

/// Whether `a` ranks ahead of `b`, wherever the two lie.
template <class Compare, class Key>
ISOGRID_HD ISOGRID_INLINE bool ranks_ahead(const Compare& compare, const Located<Key>& a,
                                           const Located<Key>& b) {
  if (a.index < 0 || b.index < 0) return a.index >= 0;
  return a.index < b.index ? !beats(compare, b.key, a.key) : beats(compare, a.key, b.key);
}

/// The number that every other beats or equals.
template <BuiltInOrder Order, class T>
inline constexpr T worst =
    std::same_as<Order, Less> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();

template <BuiltInOrder Order, std::floating_point T>
inline constexpr T worst<Order, T> =
    std::same_as<Order, Less> ? std::numeric_limits<T>::infinity() : -std::numeric_limits<T>::infinity();

/// The opposite of `beats`, with no branch.
template <BuiltInOrder Order, class T>
ISOGRID_HD ISOGRID_INLINE bool holds(T holder, T challenger) {
  const bool in_order = std::same_as<Order, Less> ? holder <= challenger : holder >= challenger;
  if constexpr (std::floating_point<T>)
    return either(in_order, is_nan(holder));
  else
    return in_order;
}

/// The first of the least or the greatest numbers. Without `keeps_index` it finishes as the key alone: that
/// is how `min` and `max` of floats choose between 0 and -0, and among NaNs.
template <BuiltInOrder Order, class T, bool keeps_index>
struct Extreme {
  using State = Located<T>;
  static constexpr bool any_order = true;

  T key_of_none = worst<Order, T>;

  ISOGRID_HD ISOGRID_INLINE static State identity() { return {worst<Order, T>, -1}; }

  ISOGRID_HD ISOGRID_INLINE static State combine(const State& a, const State& b) {
    // The identity's index is the last of all, as an unsigned number.
    const bool b_is_earlier = static_cast<std::uint64_t>(b.index) < static_cast<std::uint64_t>(a.index);
    const bool b_wins = select(b_is_earlier, holds<Order>(b.key, a.key), !holds<Order>(a.key, b.key));
    return {select(b_wins, b.key, a.key), select(b_wins, b.index, a.index)};
  }

  ISOGRID_HD ISOGRID_INLINE auto finish(const State& state) const {
    const T key = state.index < 0 ? key_of_none : state.key;
    if constexpr (keeps_index)
      return State{key, state.index};
    else
      return key;
  }

  /// Backwards, so that a value that ties takes over, even from the identity.
  template <class Values>
  ISOGRID_HD ISOGRID_INLINE static State scan(const Values& values, int begin, int end, Index first) {
    T key = worst<Order, T>;
    int place = -1;
    ISOGRID_UNROLL
    for (int i = end - 1; i >= begin; --i) {
      const T value = values[i];
      const bool wins = both(values.kept(i), holds<Order>(value, key));
      key = select(wins, value, key);
      place = select(wins, i, place);
    }
    return {key, place < 0 ? -1 : first + place};
  }
};

template <BuiltInOrder Order, std::integral T>
struct IntegerExtreme {
  using State = T;
  static constexpr bool any_order = true;

  ISOGRID_HD ISOGRID_INLINE static State identity() { return worst<Order, T>; }
  ISOGRID_HD ISOGRID_INLINE static State combine(State a, State b) { return select(Order{}(b, a), b, a); }
  ISOGRID_HD ISOGRID_INLINE static T finish(State state) { return state; }

  template <class Values>
  ISOGRID_HD ISOGRID_INLINE static State scan(const Values& values, int begin, int end, Index) {
    State best = identity();
    ISOGRID_UNROLL
    for (int i = begin; i < end; ++i) best = combine(best, select(values.kept(i), values[i], identity()));
    return best;
  }
};

/// The first k in the comparator's order.
template <int k, class Compare, class Key>
struct Leading {
  using State = Vec<Located<Key>, k>;
  static constexpr bool any_order = true;

  Compare compare;

  ISOGRID_HD ISOGRID_INLINE static State identity() {
    return make_pixel<State>([](int) { return Located<Key>{Key{}, -1}; });
  }

  ISOGRID_HD ISOGRID_INLINE State combine(State a, const State& b) const {
    for (int place = 0; place < k; ++place)
      if (!insert(a, b[place])) break;
    return a;
  }

  ISOGRID_HD ISOGRID_INLINE static State finish(const State& state) { return state; }

  template <class Values>
  ISOGRID_HD ISOGRID_INLINE State scan(const Values& values, int begin, int end, Index first) const {
    State best = identity();
    for (int i = begin; i < end; ++i)
      if (values.kept(i)) insert(best, {values[i], first + i});
    return best;
  }

  /// Returns whether it earned a place.
  ISOGRID_HD ISOGRID_INLINE bool insert(State& best, Located<Key> entry) const {
    if (!ranks_ahead(compare, entry, best[k - 1])) return false;
    for (int place = 0; place < k; ++place) {
      const Located<Key> holder = best[place];
      if (!ranks_ahead(compare, entry, holder)) continue;
      best[place] = entry;
      entry = holder;
    }
    return true;
  }
};

}  // namespace detail

}  // namespace isogrid
