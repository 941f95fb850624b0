#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/atomic.hpp"
#include "isogrid/kernel/thread.hpp"
#include "isogrid/ops/folds/fold.hpp"
#include "isogrid/patterns/grid/divisor.hpp"
#include "isogrid/patterns/reduction_definition.hpp"

namespace isogrid::detail {

/// Where a thread works.
struct Seat {
  Index result;
  int group;  ///< The results of one block are a group.
  int slot;   ///< Which of its group's results.
  int part;
  int rank;  ///< In its team.
};

/// How the threads of a reduction divide into teams, one for each result. A team lies in one block, with its
/// threads `stride` apart. A result that is too long for one team is cut into parts, each with a block.
struct Teams {
  static constexpr int threads = 256;

  int size_bits = 0, stride_bits = 0;
  Divisor parts{1};
  Index groups = 0;
  /// How many runs of values each thread folds, at most: a power of two.
  Index steps = 1;

  /// For results made of whole lines, in runs of `run` columns. The lanes of a warp take adjacent runs.
  static Teams along_lines(const Reduction& reduction, int run, std::size_t state_bytes);
  /// For results that cross lines, in runs of `run` lines. The lanes of a warp take adjacent results, as many
  /// as the oldest GPU has shared memory for.
  static Teams across_lines(const Reduction& reduction, int run, std::size_t fixed_bytes,
                            std::size_t state_bytes);

  /// `fixed_bytes` is the size of the TeamMemory.
  Grid grid(std::size_t fixed_bytes, std::size_t state_bytes) const;

  /// Parts are folded in bunches of 64 or more, then bunches of those, and so on. This bounds the bunches of
  /// one group.
  ISOGRID_HD ISOGRID_INLINE Index bunches() const { return parts.value() / 32 + 6; }
  /// The states that the blocks of one group leave for each other.
  ISOGRID_HD ISOGRID_INLINE Index partials() const { return (parts.value() + bunches()) * stride(); }

  ISOGRID_HD ISOGRID_INLINE int size() const { return 1 << size_bits; }
  ISOGRID_HD ISOGRID_INLINE int stride() const { return 1 << stride_bits; }

  ISOGRID_HD ISOGRID_INLINE Seat seat_of(const Thread& t) const {
    const auto block = static_cast<std::uint32_t>(t.block_idx().x), group = parts.quotient(block);
    const int thread = t.thread_idx().x;
    const int slot = (thread >> (size_bits + stride_bits) << stride_bits) + (thread & (stride() - 1));
    return {Index{group} * (threads >> size_bits) + slot, static_cast<int>(group), slot,
            static_cast<int>(block - group * parts.value()), (thread >> stride_bits) & (size() - 1)};
  }
};

/// The start of a block's shared memory. The states that its warps post follow.
template <class Fold>
struct TeamMemory {
  Subtrees<Fold> subtrees;
  bool is_last;
};

/// The tree over the states of a team's threads. Only rank 0 gets it. A barrier must lie between two calls.
template <class Fold>
ISOGRID_HD ISOGRID_INLINE StateOf<Fold> fold_team(const Thread& t, const Teams& teams, const Fold& fold,
                                                  StateOf<Fold> state, int rank) {
  const int span = teams.size() * teams.stride(), spacing = max(teams.stride(), int{warp_size});
  for (int distance = teams.stride(); distance < min(span, int{warp_size}); distance *= 2)
    state = fold.combine(state, t.warp().shuffle_down(state, distance));
  if (span <= spacing) return state;

  const int width = min(teams.stride(), int{warp_size});
  const int warp = t.thread_idx().x / warp_size, lane = t.thread_idx().x % warp_size;
  auto* const posted =
      reinterpret_cast<StateOf<Fold>*>(t.dynamic_shared<TeamMemory<Fold>>() + 1) + warp * width;
  if (lane < width) posted[lane] = state;
  t.block().sync();
  if (rank > 0) return state;
  return fold_states(fold, span / spacing, [&](int i) { return posted[lane + i * teams.stride()]; });
}

/// Adds one, after the writes before it and before the reads after it.
ISOGRID_HD ISOGRID_INLINE Index arrive(Index& counter) {
  Index before = 0;
#ifdef __CUDA_ARCH__
  // One wait for memory, where two fences would make two.
  asm volatile("atom.acq_rel.gpu.add.u64 %0, [%1], 1;" : "=l"(before) : "l"(&counter) : "memory");
#else
  fence();
  before = atomic_add(counter, 1);
  fence();
#endif
  return before;
}

/// Whether this block is the last of `blocks` to get here. If so it may read all that the others wrote
/// before, and the counter is back at zero.
ISOGRID_HD ISOGRID_INLINE bool arrives_last(const Thread& t, Index& counter, Index blocks,
                                            bool& shared_answer) {
  t.block().sync();
  if (t.thread_idx().x == 0) {
    shared_answer = arrive(counter) == blocks - 1;
    if (shared_answer) counter = 0;
  }
  t.block().sync();
  return shared_answer;
}

}  // namespace isogrid::detail
