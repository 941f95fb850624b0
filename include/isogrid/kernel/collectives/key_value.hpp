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

/// A mask of lanes whose first holds the winning key of the piece.
template <class Key, class Compare>
ISOGRID_HD ISOGRID_INLINE std::uint32_t winning_lanes(const Lanes& lanes, Key key, const Compare& compare) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (HasScore<Compare, Key>) {
    // The instruction serves one mask at a time, so narrow tiles do better with shuffles.
    if (lanes.widest == warp_size) {
      const std::int32_t score = score_of<Compare>(key);
      return lanes.ballot(score == __reduce_min_sync(lanes.warp().mask(), score));
    }
  }
#endif
  int defeats = 0;
  ISOGRID_UNROLL
  for (int step = 1; step < lanes.widest; step *= 2) {
    // Runs of `step` lanes meet in pairs. All lanes of a run hold its best key; only its first surely exists.
    const int rival_rank = (lanes.rank ^ step) & -step;
    const Key rival = lanes.from(select(rival_rank < lanes.count, rival_rank, lanes.rank), key);
    const bool later = (lanes.rank & step) != 0;
    const bool later_wins = beats(compare, select(later, key, rival), select(later, rival, key));
    const bool loses = rival_rank < lanes.count && later_wins != later;
    key = select(loses, rival, key);
    defeats += loses ? 1 : 0;
  }
  return lanes.ballot(defeats == 0);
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
  template <class All>
  ISOGRID_HD ISOGRID_INLINE auto& operator()(All& all) const {
    return get<contest>(all);
  }
};

struct SoleShare {
  template <class All>
  ISOGRID_HD ISOGRID_INLINE All& operator()(All& all) const {
    return all;  // NOLINT(bugprone-return-const-ref-from-parameter): it is given only variables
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

  /// Returns the piece's winners to all its lanes; or, if `posts`, has each winner write itself to `slot()`.
  template <class Slot>
  ISOGRID_HD ISOGRID_INLINE Result settle(const Lanes& lanes, const Result& own, bool posts,
                                          const Slot& slot) const {
    return each_contest([&](auto share, const auto& compare) {
      const KeyValue entry{share(own.key), share(own.value)};
      const std::uint32_t winning = winning_lanes(lanes, entry.key, compare);
      if (!posts) return lanes.from(lanes.first_rank_in(winning), entry);
      if (lanes.is_first_in(winning)) {
        share(slot().key) = entry.key;
        share(slot().value) = entry.value;
      }
      return entry;
    });
  }

  ISOGRID_HD ISOGRID_INLINE Result operator()(const Result& earlier, const Result& later) const {
    return each_contest([&](auto share, const auto& compare) {
      const KeyValue holder{share(earlier.key), share(earlier.value)};
      const KeyValue challenger{share(later.key), share(later.value)};
      return select(beats(compare, challenger.key, holder.key), challenger, holder);
    });
  }

  /// The lanes of a team's first piece, which know its winners, decide among all the pieces.
  ISOGRID_HD ISOGRID_INLINE void hold_final(int rank, bool full_warp, Result best, WarpRange warps,
                                            Mailboxes<Result> mail, Site site) const {
    if (full_warp) {
      // A lane for each piece. The spare ones repeat the last, and lose the tie to it.
      const Lanes lanes{0, warp_size, rank, warp_size, site};
      if (rank > 0) best = mail.posted[min(warps.first + rank, warps.last)];
      lanes.warp().sync(site);  // In lent scratch, the answer overwrites a post.
      settle(lanes, best, true, [&]() -> Result& { return mail.answers[warps.last]; });
    } else if (rank == 0) {
      mail.answers[warps.last] = merge_posts(best, mail.posted, warps, *this);
    }
  }

  template <class Scratch>
  ISOGRID_HD ISOGRID_INLINE Result on_threads(const Team<Scratch>& team, Site site, const Keys& keys,
                                              const Values& values) const {
    const Result own{keys, values};  // Before the scratch opens, as they may lie in it.
    const WarpRange warps{team};
    Mailboxes<Result> mail{};
    if constexpr (Team<Scratch>::may_cross_warps)
      if (team.needs_barriers()) mail = team.scratch.template open<Result>(team.block_size, site);

    Result best = on_lanes(team, site, [&](const Lanes& lanes) {
      return settle(lanes, own, warps.own != warps.first,
                    [&]() -> Result& { return mail.posted[warps.own]; });
    });
    if constexpr (Team<Scratch>::may_cross_warps) {
      if (!team.needs_barriers()) return best;
      sync_block(site);
      if (warps.own == warps.first && warps.several())
        hold_final(team.rank(), team.first % warp_size == 0, best, warps, mail, site);
      sync_block(site);
      if (warps.several()) best = mail.answers[warps.last];
      team.scratch.close(site);
    }
    return best;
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
