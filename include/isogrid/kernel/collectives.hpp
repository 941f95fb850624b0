#pragma once

#include <type_traits>

#include "isogrid/kernel/collectives/key_value.hpp"
#include "isogrid/kernel/collectives/reduce.hpp"
#include "isogrid/kernel/collectives/run.hpp"
#include "isogrid/kernel/collectives/scan.hpp"

// A group is `t.block()`, `tile<lanes>(t)` or `segment(t, size)`. All its threads make the call, and all get
// the result. A collective brings its own scratch and barriers, but need not order the caller's memory.
//
// In block style the group is `b`, `tile<lanes>(b)` or `segment(b, size)`, the call stands between two steps,
// and keys and values are PerThread. So is the result, unless it is the same for the whole block.
namespace isogrid {

namespace detail {

// These assert on a plain bool: on a concept, the compiler would add a page of its own reasons.
template <class Op, class T, bool fits = Operator<Op, T>>
ISOGRID_HD constexpr bool check_operator() {
  static_assert(fits,
                "isogrid: the operator of a reduction or a scan must take two of its values, without "
                "narrowing them, and return a third");
  return fits;
}

template <class Compare, class Key, bool fits = Comparator<Compare, Key>>
ISOGRID_HD constexpr bool check_comparator() {
  static_assert(fits, "isogrid: a comparator must take two keys, without narrowing them, and return a bool");
  return fits;
}

/// 0 for what is no tuple.
template <class T>
inline constexpr int tuple_length = 0;

template <class... Ts>
inline constexpr int tuple_length<Tuple<Ts...>> = sizeof...(Ts);

template <class Compares, class Keys>
inline constexpr bool each_fits = false;

template <class... Compare, class... Key>
inline constexpr bool each_fits<Tuple<Compare...>, Tuple<Key...>> = (Comparator<Compare, Key> && ...);

template <class Keys, class Values, class Compares>
ISOGRID_HD constexpr bool check_contests() {
  constexpr int length = tuple_length<Compares>;
  if constexpr (length == 0) {
    return check_comparator<Compares, Keys>();
  } else if constexpr (tuple_length<Keys> != length || tuple_length<Values> != length) {
    static_assert(never<Keys>,
                  "isogrid: with a tuple of comparators, the keys and the values must be tuples of the same "
                  "length; nest a tuple to give one key several values");
    return false;
  } else {
    static_assert(each_fits<Compares, Keys>,
                  "isogrid: each comparator must take two keys of its place in the tuple, without narrowing "
                  "them, and return a bool");
    return each_fits<Compares, Keys>;
  }
}

}  // namespace detail

/// The key that `compare` puts first, with the value of the thread that holds it: a KeyValue. The lowest rank
/// wins a tie. Under `less` and `greater` the first NaN wins.
///
/// The value may be a Tuple. If `compare` is one too, then so are the keys, and each place in the three is a
/// reduction of its own; they share their barriers.
template <detail::Group G, class Keys, class Values, class Compare>
ISOGRID_HD ISOGRID_INLINE auto reduce_key_value(const G& group, const Keys& key, const Values& value,
                                                const Compare& compare,
                                                detail::Site site = detail::Site::here()) {
  using Key = detail::Held<Keys>;
  using Value = detail::Held<Values>;
  return detail::run_collective<detail::check_contests<Key, Value, Compare>()>(
      group, detail::ReduceKeyValue<Key, Value, Compare>{compare}, site, key, value);
}

/// The `k` keys that `compare` puts first, with their values: a Ranking. Equal keys stand in order of rank.
template <int k, detail::Group G, class Keys, class Values, class Compare>
ISOGRID_HD ISOGRID_INLINE auto reduce_best(const G& group, const Keys& key, const Values& value,
                                           const Compare& compare, detail::Site site = detail::Site::here()) {
  using Key = detail::Held<Keys>;
  return detail::run_collective<detail::check_comparator<Compare, Key>()>(
      group, detail::ReduceBest<k, Key, detail::Held<Values>, Compare>{{compare}}, site, key, value);
}

/// Merges the threads' own Rankings, which may be empty.
template <detail::Group G, class Rankings, class Compare>
  requires detail::is_ranking<detail::Held<Rankings>>
ISOGRID_HD ISOGRID_INLINE auto reduce_best(const G& group, const Rankings& ranking, const Compare& compare,
                                           detail::Site site = detail::Site::here()) {
  return [&]<int k, class Key, class Value>(const Ranking<k, Key, Value>*) {
    return detail::run_collective<detail::check_comparator<Compare, Key>()>(
        group, detail::ReduceBest<k, Key, Value, Compare>{{compare}}, site, ranking);
  }(static_cast<const detail::Held<Rankings>*>(nullptr));
}

/// Combines the values in order of rank: `op` must be associative, and need not be commutative.
template <detail::Group G, class Values, class Op>
ISOGRID_HD ISOGRID_INLINE auto reduce(const G& group, const Values& value, const Op& op,
                                      detail::Site site = detail::Site::here()) {
  using T = detail::Held<Values>;
  return detail::run_collective<detail::check_operator<Op, T>()>(group, detail::Reduce<T, Op>{op}, site,
                                                                 value);
}

/// Gives each thread the values up to and including its own, combined.
template <detail::Group G, class Values, class Op>
ISOGRID_HD ISOGRID_INLINE auto inclusive_scan(const G& group, const Values& value, const Op& op,
                                              detail::Site site = detail::Site::here()) {
  using T = detail::Held<Values>;
  return detail::run_collective<detail::check_operator<Op, T>()>(group, detail::InclusiveScan<T, Op>{op},
                                                                 site, value);
}

/// Gives each thread `initial`, combined with the values before its own.
template <detail::Group G, class Values, class Op>
ISOGRID_HD ISOGRID_INLINE auto exclusive_scan(const G& group, const Values& value,
                                              const detail::Held<Values>& initial, const Op& op,
                                              detail::Site site = detail::Site::here()) {
  using T = detail::Held<Values>;
  return detail::run_collective<detail::check_operator<Op, T>()>(
      group, detail::ExclusiveScan<T, Op>{initial, op}, site, value);
}

/// The value of the thread whose rank in the group is `source`. Throws ValueError if there is none.
template <detail::Group G, class Values>
ISOGRID_HD ISOGRID_INLINE auto broadcast(const G& group, const Values& value, int source,
                                         detail::Site site = detail::Site::here()) {
  return detail::run_collective<true>(group, detail::Broadcast<detail::Held<Values>>{source}, site, value);
}

}  // namespace isogrid
