#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "isogrid/core/tuple.hpp"
#include "isogrid/kernel/collectives/reduce.hpp"

// Only keys take part in the search for a winner. Its values are fetched once it is known.
namespace isogrid::detail {

template <class Compare, class Key>
concept HasScore =
    BuiltInOrder<Compare> && (std::same_as<Key, float> || (std::integral<Key> && sizeof(Key) <= 4));

/// An integer that is lower exactly if the key beats another: the least of those takes one instruction on a
/// GPU, and one loop in any order on a CPU.
template <class Compare, class Key>
ISOGRID_HD ISOGRID_INLINE std::int32_t score_of(Key key) {
  constexpr std::int32_t lowest = std::numeric_limits<std::int32_t>::min();
  constexpr std::int32_t flip = std::same_as<Compare, Greater> ? -1 : 0;
  if constexpr (std::same_as<Key, float>) {
    const auto bits = bit_cast<std::int32_t>(Plus{}(key, 0.0F));  // The sum turns -0 into +0.
    return select(is_nan(key), lowest, bits ^ ((bits >> 31) & ~lowest) ^ flip);
  } else {
    return static_cast<std::int32_t>(key) ^ (std::is_unsigned_v<Key> ? lowest : 0) ^ flip;
  }
}

/// The rank in the piece whose key wins, in the tree of `Lanes::fold`.
template <class Key, class Compare>
ISOGRID_HD ISOGRID_INLINE int winning_lane(const Lanes& lanes, Key key, const Compare& compare) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (HasScore<Compare, Key>) {
    if (lanes.count == warp_size) {
      const std::int32_t score = score_of<Compare>(key);
      return lanes.first_where(score == __reduce_min_sync(all_lanes, score));
    }
  }
#endif
  bool unbeaten = true;
  ISOGRID_UNROLL
  for (int step = 1; step < lanes.widest; step *= 2) {
    // Runs of `step` lanes meet in pairs. All lanes of a run hold its best key; only its first surely exists.
    const int rival_rank = (lanes.rank ^ step) & -step;
    const Key rival = lanes.from(rival_rank, key);
    if (rival_rank >= lanes.count) continue;
    const bool later = (lanes.rank & step) != 0;
    if (beats(compare, later ? key : rival, later ? rival : key) != later) {
      key = rival;
      unbeaten = false;
    }
  }
  return lanes.first_where(unbeaten);
}

/// The rank in the block whose key wins.
template <int widest, class Compare, class KeyAt>
ISOGRID_INLINE int winning_rank(Ranks team, const Compare& compare, const KeyAt& key_at) {
  using Key = decltype(key_at(0));
  if constexpr (HasScore<Compare, Key>) {
    std::int32_t best = std::numeric_limits<std::int32_t>::max();
    for (int rank = team.first; rank < team.end; ++rank) best = min(best, score_of<Compare>(key_at(rank)));
    int winner = team.end;
    for (int rank = team.first; rank < team.end; ++rank)
      winner = min(winner, select(score_of<Compare>(key_at(rank)) == best, rank, team.end));
    return winner;
  } else {
    using Entry = KeyValue<Key, int>;
    const auto better = [&](const Entry& earlier, const Entry& later) {
      const bool wins = beats(compare, later.key, earlier.key);
      return Entry{select(wins, later.key, earlier.key), select(wins, later.value, earlier.value)};
    };
    return fold_ranks<widest, Entry>(team, better, [&](int rank) { return Entry{key_at(rank), rank}; }).value;
  }
}

/// Picks one contest's share of the keys or of the values.
template <std::size_t contest>
struct ShareOf {
  template <class... Ts>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Tuple<Ts...>& all) const {
    return get<contest>(all);
  }
};

struct SoleShare {
  template <class T>
  ISOGRID_HD ISOGRID_INLINE T operator()(const T& all) const {
    return all;
  }
};

/// One contest, or one for each of a tuple of comparators.
template <class Keys, class Values, class Compares>
struct ReduceKeyValue {
  using Result = KeyValue<Keys, Values>;

  const Compares& compares;

  /// Gathers the winners that `decide(share, compare)` returns.
  template <class Decide>
  ISOGRID_HD ISOGRID_INLINE Result each_contest(const Decide& decide) const {
    if constexpr (is_tuple<Compares>) {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        const Tuple winners{decide(ShareOf<I>{}, get<I>(compares))...};
        return Result{Keys{get<I>(winners).key...}, Values{get<I>(winners).value...}};
      }(std::make_index_sequence<Compares::size()>{});
    } else {
      return decide(SoleShare{}, compares);
    }
  }

  template <class Scratch>
  ISOGRID_HD ISOGRID_INLINE Result on_threads(const Team<Scratch>& team, Site site, const Keys& keys,
                                              const Values& values) const {
    const auto part_of = [&](const Lanes& lanes) {
      return each_contest([&](auto share, const auto& compare) {
        return lanes.from(winning_lane(lanes, share(keys), compare), KeyValue{share(keys), share(values)});
      });
    };
    const auto merge = [&](const Result& earlier, const Result& later) {
      return each_contest([&](auto share, const auto& compare) {
        const KeyValue holder{share(earlier.key), share(earlier.value)};
        const KeyValue challenger{share(later.key), share(later.value)};
        return select(beats(compare, challenger.key, holder.key), challenger, holder);
      });
    };
    return merge_pieces<Result, true>(team, site, part_of, merge);
  }

  template <int widest>
  ISOGRID_INLINE Result on_loops(Ranks team, const Keys* keys, const Values* values) const {
    return each_contest([&](auto share, const auto& compare) {
      const int winner = winning_rank<widest>(team, compare, [&](int rank) { return share(keys[rank]); });
      return KeyValue{share(keys[winner]), share(values[winner])};
    });
  }
};

}  // namespace isogrid::detail
