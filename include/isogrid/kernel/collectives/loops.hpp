#pragma once

#include "isogrid/kernel/collectives/groups.hpp"
#include "isogrid/ops/functional.hpp"

// Block style on `Cpu`: the collectives as loops over arrays indexed by block rank. They combine the same
// values in the same order as the shuffles of lanes.hpp do, so floats come out with the same bits.
namespace isogrid::detail {

/// The block ranks from `first` up to `end`.
struct Ranks {
  int first;
  int end;

  int size() const { return end - first; }

  /// Those that lie in the warp of `rank`, from there on.
  Ranks piece_from(int rank) const { return {rank, min(end, (rank | (warp_size - 1)) + 1)}; }
};

template <int count, class T, class Op, class Load>
ISOGRID_INLINE T fold_whole(const Op& op, const Load& load) {
  T halves[count / 2];
  for (int i = 0; i < count / 2; ++i) halves[i] = combine(op, load(2 * i), load(2 * i + 1));
  if constexpr (count == 2)
    return halves[0];
  else
    return fold_whole<count / 2, T>(op, [&](int i) { return halves[i]; });
}

/// What `Lanes::fold` gives.
template <int widest, class T, class Op, class Load>
ISOGRID_INLINE T fold_piece(Ranks piece, const Op& op, const Load& load) {
  if constexpr (widest > 1)
    if (piece.size() == widest)
      return fold_whole<widest, T>(op, [&](int i) { return load(piece.first + i); });
  T values[widest];
  const int count = min(piece.size(), widest);  // g++ 13 does not see that no piece is wider.
  values[0] = load(piece.first);
  for (int i = 1; i < count; ++i) values[i] = load(piece.first + i);
  for (int step = 1; step < widest; step *= 2)
    for (int i = 0; i + step < count; i += 2 * step) values[i] = combine(op, values[i], values[i + step]);
  return values[0];
}

/// Combines `load(rank)` over a team.
template <int widest, class T, class Op, class Load>
ISOGRID_INLINE T fold_ranks(Ranks team, const Op& op, const Load& load) {
  T total{};
  for (int rank = team.first; rank < team.end; rank = team.piece_from(rank).end) {
    const T part = fold_piece<widest, T>(team.piece_from(rank), op, load);
    total = rank == team.first ? part : combine(op, total, part);
  }
  return total;
}

/// What `Lanes::scan` gives, for `count` values.
template <int step, class T, class Op>
ISOGRID_INLINE void scan_piece(const T* values, T* scanned, int count, const Op& op) {
  if constexpr (step == warp_size) {
    for (int i = 0; i < count; ++i) scanned[i] = values[i];
  } else {
    T wider[warp_size];
    for (int i = 0; i < min(step, count); ++i) wider[i] = values[i];
    for (int i = step; i < count; ++i) wider[i] = combine(op, values[i - step], values[i]);
    scan_piece<2 * step>(wider, scanned, count, op);
  }
}

/// Calls `finish(piece, before)` once the piece's own scan stands in `scanned`. `before` combines the team's
/// earlier pieces, and is null for the first.
template <class T, class Op, class Finish>
ISOGRID_INLINE void scan_ranks(Ranks team, const T* values, T* scanned, const Op& op, const Finish& finish) {
  T before{};
  for (int rank = team.first; rank < team.end; rank = team.piece_from(rank).end) {
    const Ranks piece = team.piece_from(rank);
    if (piece.size() == warp_size)
      scan_piece<1>(values + rank, scanned + rank, warp_size, op);
    else
      scan_piece<1>(values + rank, scanned + rank, piece.size(), op);
    const T part = scanned[piece.end - 1];
    finish(piece, rank == team.first ? nullptr : &before);
    before = rank == team.first ? part : combine(op, before, part);
  }
}

}  // namespace isogrid::detail
