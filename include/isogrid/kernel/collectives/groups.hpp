#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "isogrid/core/math.hpp"
#include "isogrid/kernel/block.hpp"
#include "isogrid/kernel/collectives/scratch.hpp"

namespace isogrid {

namespace detail {

[[noreturn]] void throw_bad_segment(int size);
[[noreturn]] void throw_bad_source(int source, int size);

/// The scratch of a tile, which never leaves its warp.
template <int width>
struct WithinWarp {};

template <class Scratch>
inline constexpr int widest_piece = warp_size;

template <int width>
inline constexpr int widest_piece<WithinWarp<width>> = width;

/// Consecutive threads of a block, as one of them sees them. Every group comes down to this.
template <class Scratch>
struct Team {
  static constexpr bool may_cross_warps = requires { &Scratch::close; };

  int block_rank;  ///< The caller's.
  int block_size;
  int first;   ///< The block rank of the team's first thread.
  int stride;  ///< The size of every team of the block but the last, which may be short.
  Scratch scratch;

  /// The caller's rank in the group.
  ISOGRID_HD ISOGRID_INLINE int rank() const { return block_rank - first; }
  ISOGRID_HD ISOGRID_INLINE int size() const { return min(stride, block_size - first); }
  /// Which of the block's groups this is.
  ISOGRID_HD ISOGRID_INLINE int index() const { return first / stride; }

  /// Whether some team of the block lies in two warps. Then all of them pass the same barriers.
  ISOGRID_HD ISOGRID_INLINE bool needs_barriers() const {
    return block_size > warp_size && (stride > warp_size || (stride & (stride - 1)) != 0);
  }
};

/// The teams of a block-style kernel. The results of a `whole` block are the same for all its threads.
template <class Scratch, bool whole>
struct BlockTeams {
  const Block* block;
  Team<Scratch> own;
};

template <class Scratch>
ISOGRID_HD ISOGRID_INLINE Team<Scratch> team_in(const Thread& thread, int stride) {
  const int rank = thread.block().rank();
  const auto within = static_cast<int>(static_cast<unsigned>(rank) % static_cast<unsigned>(stride));
  return {rank, thread.block().size(), rank - within, stride, {}};
}

template <class Scratch>
ISOGRID_HD ISOGRID_INLINE BlockTeams<Scratch, false> team_in(const Block& block, int stride) {
  return {&block, team_in<Scratch>(Thread{place_of(block)}, stride)};
}

template <class Scratch>
ISOGRID_HD ISOGRID_INLINE Team<Scratch> teams_of(const Team<Scratch>& team) {
  return team;
}

template <class Scratch, bool whole>
ISOGRID_HD ISOGRID_INLINE BlockTeams<Scratch, whole> teams_of(const BlockTeams<Scratch, whole>& teams) {
  return teams;
}

ISOGRID_HD ISOGRID_INLINE Team<ReservedScratch> teams_of(const BlockGroup& block) {
  return {block.rank(), block.size(), 0, block.size(), {}};
}

ISOGRID_HD ISOGRID_INLINE BlockTeams<ReservedScratch, true> teams_of(const Block& block) {
  return {&block, teams_of(Thread{place_of(block)}.block())};
}

template <class G>
concept Group = requires(const G& group) { detail::teams_of(group); };

template <class H>
concept KernelHandle = std::same_as<H, Thread> || std::same_as<H, Block>;

template <class Scratch>
ISOGRID_HD ISOGRID_INLINE auto lend(const Team<Scratch>& team, [[maybe_unused]] LentScratch scratch) {
  if constexpr (Team<Scratch>::may_cross_warps)
    return Team<LentScratch>{team.block_rank, team.block_size, team.first, team.stride, scratch};
  else
    return team;
}

template <class Scratch, bool whole>
ISOGRID_HD ISOGRID_INLINE auto lend(const BlockTeams<Scratch, whole>& teams, LentScratch scratch) {
  const auto own = lend(teams.own, scratch);
  return BlockTeams<decltype(own.scratch), whole>{teams.block, own};
}

}  // namespace detail

/// Cuts the block into groups of `lanes` consecutive threads, which work by shuffles alone and need not all
/// make the same calls. The last may be short. A thread's own has `rank()`, `size()` and `index()`.
template <int lanes, detail::KernelHandle Handle>
ISOGRID_HD ISOGRID_INLINE auto tile(const Handle& thread_or_block) {
  static_assert(lanes >= 1 && detail::warp_size % lanes == 0,
                "isogrid: a tile has 1, 2, 4, 8, 16 or 32 lanes; ig::segment(t, size) takes any size");
  return detail::team_in<detail::WithinWarp<lanes>>(thread_or_block, lanes);
}

/// Like `tile`, for any size: `segment(t, t.block_dim().x)` is a row of the block. Segments may pass the
/// block's barrier, so all that have not returned must make the same calls.
template <detail::KernelHandle Handle>
ISOGRID_HD ISOGRID_INLINE auto segment(const Handle& thread_or_block, int size) {
  if (size < 1) ISOGRID_REFUSE("segment: a size below 1", detail::throw_bad_segment(size));
  return detail::team_in<detail::ReservedScratch>(thread_or_block, size);
}

/// The same group, whose collectives reserve no shared memory and overwrite the caller's instead: one result
/// for each warp of the block, at any alignment. It is free for other uses right before and after each call.
template <detail::Group G>
ISOGRID_HD ISOGRID_INLINE auto with_scratch(const G& group, void* shared, std::size_t bytes) {
  return detail::lend(detail::teams_of(group), {static_cast<std::byte*>(shared), bytes});
}

/// `shared` is an array or a struct in the kernel's `Shared`.
template <detail::Group G, class Memory>
ISOGRID_HD ISOGRID_INLINE auto with_scratch(const G& group, Memory& shared) {
  static_assert(!std::is_pointer_v<Memory>,
                "isogrid: with a pointer, call with_scratch(group, pointer, bytes)");
  return with_scratch(group, &shared, sizeof shared);
}

}  // namespace isogrid
