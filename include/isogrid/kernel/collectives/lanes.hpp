#pragma once

#include <cstdint>

#include "isogrid/core/bits.hpp"
#include "isogrid/kernel/collectives/groups.hpp"
#include "isogrid/ops/functional.hpp"

namespace isogrid::detail {

/// A piece: the lanes that a team has in the caller's warp. No shuffle names a lane outside it, so the rest
/// of the warp may have returned, be elsewhere in the code, or not exist.
struct Lanes {
  int first;
  int count;
  int rank;    ///< The caller's, in the piece.
  int widest;  ///< A constant that bounds `count`, so that loops unroll.
  Site site;

  ISOGRID_HD ISOGRID_INLINE Warp warp() const {
    return {first + rank, all_lanes >> (warp_size - count) << first};
  }

  template <class T>
  ISOGRID_HD ISOGRID_INLINE T from(int source, const T& value) const {
    return warp().shuffle(value, first + source, warp_size, site);
  }

  /// The lowest rank that votes yes.
  ISOGRID_HD ISOGRID_INLINE int first_where(bool vote) const {
    return lowest_bit(warp().ballot(vote, site)) - first;
  }

  /// Neighbours combine, then neighbouring pairs, and so on. Only rank 0 gets the whole.
  template <class T, class Op>
  ISOGRID_HD ISOGRID_INLINE T fold(T value, const Op& op) const {
    ISOGRID_UNROLL
    for (int step = 1; step < widest; step *= 2) {
      const T later = warp().shuffle_down(value, step, warp_size, site);
      if (rank + step < count) value = combine(op, value, later);
    }
    return value;
  }

  /// Each rank gets the values up to its own, combined.
  template <class T, class Op>
  ISOGRID_HD ISOGRID_INLINE T scan(T value, const Op& op) const {
    ISOGRID_UNROLL
    for (int step = 1; step < widest; step *= 2) {
      const T earlier = warp().shuffle_up(value, step, warp_size, site);
      if (rank >= step) value = combine(op, earlier, value);
    }
    return value;
  }
};

/// Returns `work(lanes)` for the caller's piece of the team.
template <class Scratch, class Work>
ISOGRID_HD ISOGRID_INLINE auto on_lanes(const Team<Scratch>& team, Site site, const Work& work) {
  const int lane = team.block_rank & (warp_size - 1);
  const int warp_first = team.block_rank - lane;
  const int first = max(team.first - warp_first, 0);
  const int count = min(team.first + team.size() - warp_first, int{warp_size}) - first;
#ifdef __CUDA_ARCH__
  // A GPU checks any mask but a constant one before it shuffles.
  if constexpr (widest_piece<Scratch> == warp_size)
    if (count == warp_size) return work(Lanes{0, warp_size, lane, warp_size, site});
#endif
  return work(Lanes{first, count, lane - first, widest_piece<Scratch>, site});
}

/// The warps in which a team lies.
struct WarpRange {
  int own;
  int first;
  int last;

  template <class Scratch>
  ISOGRID_HD ISOGRID_INLINE explicit WarpRange(const Team<Scratch>& team)
      : own(warp_of(team.block_rank)),
        first(warp_of(team.first)),
        last(warp_of(team.first + team.size() - 1)) {}

  ISOGRID_HD ISOGRID_INLINE static int warp_of(int block_rank) { return block_rank >> 5; }
};

}  // namespace isogrid::detail
