#pragma once

#include "isogrid/kernel/collectives/lanes.hpp"
#include "isogrid/kernel/collectives/loops.hpp"

namespace isogrid::detail {

/// Returns `join(before)`, where `before` combines the team's pieces before the caller's, or `alone` in the
/// first piece. The last lane of each piece holds the piece's total in `scanned`.
template <class T, class Scratch, class Op, class Join>
ISOGRID_HD ISOGRID_INLINE T after_earlier_pieces([[maybe_unused]] const Team<Scratch>& team,
                                                 [[maybe_unused]] Site site, [[maybe_unused]] const Op& op,
                                                 [[maybe_unused]] T scanned, T alone,
                                                 [[maybe_unused]] const Join& join) {
  if constexpr (Team<Scratch>::may_cross_warps) {
    if (!team.needs_barriers()) return alone;
    const WarpRange warps{team};
    const auto [posted, answers] = team.scratch.template open<T>(team.block_size, site);
    const bool passes_on = team.block_rank % warp_size == warp_size - 1 && warps.own < warps.last;
    if (passes_on && warps.own > warps.first) posted[warps.own + 1] = scanned;
    sync_block(site);
    if (passes_on && warps.own == warps.first) {
      answers[warps.own + 1] = scanned;
      for (int warp = warps.own + 2; warp <= warps.last; ++warp)
        answers[warp] = scanned = combine(op, scanned, posted[warp]);
    }
    sync_block(site);
    if (warps.own > warps.first) alone = join(answers[warps.own]);
    team.scratch.close(site);
  }
  return alone;
}

template <class T, class Op>
struct InclusiveScan {
  using Result = T;
  static constexpr bool differs_by_thread = true;

  const Op& op;

  template <class Scratch>
  ISOGRID_HD ISOGRID_INLINE T on_threads(const Team<Scratch>& team, Site site, const T& value) const {
    const T scanned = on_lanes(team, site, [&](const Lanes& lanes) { return lanes.scan(value, op); });
    return after_earlier_pieces(team, site, op, scanned, scanned,
                                [&](const T& before) { return combine(op, before, scanned); });
  }

  ISOGRID_INLINE void on_loops(Ranks team, T* results, const T* values) const {
    scan_ranks(team, values, results, op, [&](Ranks piece, const T* before) {
      if (before == nullptr) return;
      for (int rank = piece.first; rank < piece.end; ++rank)
        results[rank] = combine(op, *before, results[rank]);
    });
  }
};

template <class T, class Op>
struct ExclusiveScan {
  using Result = T;
  static constexpr bool differs_by_thread = true;

  T initial;
  const Op& op;

  template <class Scratch>
  ISOGRID_HD ISOGRID_INLINE T on_threads(const Team<Scratch>& team, Site site, const T& value) const {
    T scanned = value;
    const T previous = on_lanes(team, site, [&](const Lanes& lanes) {
      scanned = lanes.scan(value, op);
      return lanes.from(lanes.rank - 1, scanned);
    });
    const bool leads_piece = team.rank() == 0 || team.block_rank % warp_size == 0;
    const auto from = [&](const T& start) { return leads_piece ? start : combine(op, start, previous); };
    return after_earlier_pieces(team, site, op, scanned, from(initial),
                                [&](const T& before) { return from(combine(op, initial, before)); });
  }

  ISOGRID_INLINE void on_loops(Ranks team, T* results, const T* values) const {
    scan_ranks(team, values, results, op, [&](Ranks piece, const T* before) {
      const T start = before == nullptr ? initial : combine(op, initial, *before);
      T shifted[warp_size];
      shifted[0] = start;
      for (int i = 1; i < piece.size(); ++i) shifted[i] = combine(op, start, results[piece.first + i - 1]);
      for (int i = 0; i < piece.size(); ++i) results[piece.first + i] = shifted[i];
    });
  }
};

}  // namespace isogrid::detail
