#pragma once

#include "isogrid/kernel/collectives/lanes.hpp"
#include "isogrid/kernel/collectives/loops.hpp"
#include "isogrid/ops/key_value.hpp"

// A collective is a struct with two ways to one result: `on_threads`, for a thread that holds its own inputs,
// and `on_loops`, for a whole team whose inputs are arrays.
namespace isogrid::detail {

/// Merges the posts of a team's later pieces into the part of its first, in order.
template <class T, class Merge>
ISOGRID_HD ISOGRID_INLINE T merge_posts(T part, WarpSlots<T> posted, WarpRange warps, const Merge& merge) {
#ifdef __CUDA_ARCH__
#pragma unroll 4  // Any more would cost every thread registers.
#endif
  for (int warp = warps.first + 1; warp <= warps.last; ++warp) part = merge(part, posted[warp]);
  return part;
}

/// Since Ampere, one instruction reduces the 32-bit integers of a warp.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
template <class Op, class T>
inline constexpr bool reduces_at_once =
    (std::same_as<T, int> || std::same_as<T, unsigned>) &&
    (std::same_as<Op, Min> || std::same_as<Op, Max> || std::same_as<Op, Plus>);

template <class Op, class T>
ISOGRID_HD ISOGRID_INLINE T reduce_at_once(std::uint32_t mask, T value) {
  if constexpr (std::same_as<Op, Plus>) return __reduce_add_sync(mask, value);
  return std::same_as<Op, Min> ? __reduce_min_sync(mask, value) : __reduce_max_sync(mask, value);
}
#else
template <class Op, class T>
inline constexpr bool reduces_at_once = false;

template <class Op, class T>
ISOGRID_HD T reduce_at_once(std::uint32_t mask, T value);
#endif

template <class T, class Op>
struct Reduce {
  using Result = T;

  const Op& op;

  template <class Scratch>
  ISOGRID_HD ISOGRID_INLINE T on_threads(const Team<Scratch>& team, Site site, const T& value) const {
    const WarpRange warps{team};
    T part = on_lanes(team, site, [&](const Lanes& lanes) {
      if constexpr (widest_piece<Scratch> == warp_size && reduces_at_once<Op, T>) {
        return reduce_at_once<Op>(lanes.warp().mask(), value);
      } else {
        const T folded = lanes.fold(value, op);
        return warps.several() ? folded : lanes.from(0, folded);
      }
    });
    if constexpr (Team<Scratch>::may_cross_warps) {
      if (!team.needs_barriers()) return part;
      const auto [posted, answers] = team.scratch.template open<T>(team.block_size, site);
      if (team.block_rank % warp_size == 0 && team.rank() > 0) posted[warps.own] = part;
      sync_block(site);
      if (team.rank() == 0 && warps.several())
        answers[warps.last] =
            merge_posts(part, posted, warps, [&](const T& a, const T& b) { return combine(op, a, b); });
      sync_block(site);
      if (warps.several()) part = answers[warps.last];
      team.scratch.close(site);
    }
    return part;
  }

  template <int widest>
  ISOGRID_INLINE T on_loops(Ranks team, const T* values) const {
    return fold_ranks<widest, T>(team, op, [values](int rank) { return values[rank]; });
  }
};

template <class Compare>
struct MergeRankings {
  const Compare& compare;

  template <int k, class Key, class Value>
  ISOGRID_HD ISOGRID_INLINE Ranking<k, Key, Value> operator()(Ranking<k, Key, Value> earlier,
                                                              const Ranking<k, Key, Value>& later) const {
    unrolled<k>([&](int place) {
      if (place < later.count) earlier.insert(later[place].key, later[place].value, compare);
    });
    return earlier;
  }
};

/// Takes a ranking from each thread, or a key and a value.
template <int k, class Key, class Value, class Compare>
struct ReduceBest {
  using Result = Ranking<k, Key, Value>;

  MergeRankings<Compare> merge;

  ISOGRID_HD ISOGRID_INLINE static Result ranking_of(const Result& ranking) { return ranking; }

  /// Copies fill the unused entries, as a key need have no default.
  ISOGRID_HD ISOGRID_INLINE static Result ranking_of(const Key& key, const Value& value) {
    return [&]<int... place>(std::integer_sequence<int, place...>) {
      return Result{{(static_cast<void>(place), KeyValue<Key, Value>{key, value})...}, 1};
    }(std::make_integer_sequence<int, k>{});
  }

  template <class Scratch, class... Inputs>
  ISOGRID_HD ISOGRID_INLINE Result on_threads(const Team<Scratch>& team, Site site,
                                              const Inputs&... inputs) const {
    return Reduce<Result, MergeRankings<Compare>>{merge}.on_threads(team, site, ranking_of(inputs...));
  }

  /// A stable ranking does not depend on the tree, and in a row most keys leave it as it is.
  template <int widest, class... Inputs>
  ISOGRID_INLINE Result on_loops(Ranks team, const Inputs*... inputs) const {
    Result best = ranking_of(inputs[team.first]...);
    for (int rank = team.first + 1; rank < team.end; ++rank) best = merge(best, ranking_of(inputs[rank]...));
    return best;
  }
};

template <class T>
struct Broadcast {
  using Result = T;

  int source;

  ISOGRID_HD ISOGRID_INLINE void check(int team_size) const {
    if (source < 0 || source >= team_size)
      ISOGRID_REFUSE("broadcast: the group has no such rank", throw_bad_source(source, team_size));
  }

  template <class Scratch>
  ISOGRID_HD ISOGRID_INLINE T on_threads(const Team<Scratch>& team, Site site, T value) const {
    check(team.size());
    const WarpRange warps{team};
    if (!warps.several())
      value = on_lanes(team, site, [&](const Lanes& lanes) { return lanes.from(source, value); });
    if constexpr (Team<Scratch>::may_cross_warps) {
      if (!team.needs_barriers()) return value;
      const WarpSlots<T> posted = team.scratch.template open<T>(team.block_size, site).posted;
      if (warps.several() && team.rank() == source) posted[warps.last] = value;
      sync_block(site);
      if (warps.several()) value = posted[warps.last];
      sync_block(site);
    }
    return value;
  }

  template <int widest>
  ISOGRID_INLINE T on_loops(Ranks team, const T* values) const {
    check(team.size());
    return values[team.first + source];
  }
};

}  // namespace isogrid::detail
