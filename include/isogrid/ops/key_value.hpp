#pragma once

#include "isogrid/ops/functional.hpp"

namespace isogrid {

/// A key that is compared, and a value that follows it.
template <class Key, class Value>
struct KeyValue {
  Key key;
  Value value;

  bool operator==(const KeyValue&) const = default;
};

template <class Key, class Value>
KeyValue(Key, Value) -> KeyValue<Key, Value>;

/// The best `k` of some keys, best first, with their values. `Ranking<...>{}` is an empty one.
template <int k, class Key, class Value>
struct Ranking {
  static_assert(k >= 1 && k <= 32, "isogrid: a Ranking lives in registers, and holds 1 to 32 entries");

  KeyValue<Key, Value> entries[k];
  int count;  ///< Below k if there were fewer keys. The entries past it mean nothing.

  ISOGRID_HD ISOGRID_INLINE constexpr const KeyValue<Key, Value>& operator[](int place) const {
    return entries[place];
  }

  ISOGRID_HD constexpr bool operator==(const Ranking& other) const {
    bool same = count == other.count;
    for (int place = 0; same && place < count; ++place) same = entries[place] == other[place];
    return same;
  }

  /// Puts the key behind all that it does not beat, so that the earlier of two equal keys stays ahead.
  template <class Compare>
  ISOGRID_HD ISOGRID_INLINE void insert(const Key& key, const Value& value, const Compare& compare) {
    constexpr bool fits = detail::Comparator<Compare, Key>;
    static_assert(fits, "isogrid: insert needs a comparator of two keys that returns a bool");
    if constexpr (fits) {
      // Every index is a constant, or the entries would leave the registers.
      detail::unrolled<k>([&](int from_last) {
        const int place = k - 1 - from_last;
        if (place < count && !detail::beats(compare, key, entries[place].key)) return;
        if (from_last > 0) entries[place + 1] = entries[place];
        entries[place] = {key, value};
      });
      if (count < k) ++count;
    }
  }
};

namespace detail {

template <class T>
inline constexpr bool is_ranking = false;

template <int k, class Key, class Value>
inline constexpr bool is_ranking<Ranking<k, Key, Value>> = true;

}  // namespace detail

}  // namespace isogrid
