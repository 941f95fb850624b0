#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/engine.hpp"
#include "isogrid/kernel/warp.hpp"

namespace isogrid {
namespace detail {

/// The position of a thread in its block, with x running fastest.
ISOGRID_HD ISOGRID_INLINE int rank_of(Dim3 thread, Dim3 size) {
  return thread.x + size.x * (thread.y + size.y * thread.z);
}

/// Whether the optimiser can tell that `flag` holds. Outside a template, nvcc would answer before inlining.
template <class Flag>
ISOGRID_INLINE bool known_true(Flag flag) {
  return __builtin_constant_p(flag) && flag;
}

ISOGRID_HD ISOGRID_INLINE void sync_block([[maybe_unused]] Site site, [[maybe_unused]] bool inlined = false) {
#ifdef __CUDA_ARCH__
  __syncthreads();
#else
#ifdef ISOGRID_HAS_JUMP
  // The flag is known only if this code has been inlined into the function that set it.
  if (known_true(inlined)) {
    engine::inline_barrier(site);
    return;
  }
#endif
  engine::barrier(site);
#endif
}

/// What kernels of both styles know of their block.
class BlockPlace {
 public:
  ISOGRID_HD Dim3 grid_dim() const { return place_.grid_dim; }
  ISOGRID_HD Dim3 block_dim() const { return place_.block_dim; }
  ISOGRID_HD Dim3 block_idx() const { return place_.block_idx; }

  /// The block's `Grid::dynamic_shared_bytes`, uninitialised and aligned to 128 bytes.
  template <class T>
  ISOGRID_HD T* dynamic_shared() const {
    return reinterpret_cast<T*>(place_.shared);
  }

 protected:
  ISOGRID_HD explicit BlockPlace(const Place& place) : place_(place) {}
  ISOGRID_HD int block_size() const { return place_.block_dim.x * place_.block_dim.y * place_.block_dim.z; }

  friend ISOGRID_HD const Place& place_of(const BlockPlace& handle) { return handle.place_; }

  Place place_;
};

}  // namespace detail

/// All the threads of a block, as one of them sees them.
class BlockGroup {
 public:
  ISOGRID_HD int rank() const { return rank_; }
  ISOGRID_HD int size() const { return size_; }

  /// Waits for every thread of the block that has not returned, and orders their memory accesses.
  ISOGRID_HD ISOGRID_INLINE void sync(detail::Site site = detail::Site::here()) const {
    detail::sync_block(site, inline_barriers_);
  }

 private:
  friend class Thread;
  ISOGRID_HD BlockGroup(int rank, int size, bool inline_barriers)
      : rank_(rank), size_(size), inline_barriers_(inline_barriers) {}

  int rank_;
  int size_;
  bool inline_barriers_;
};

/// What a thread-style kernel is given: one thread's indexes, and the groups that it belongs to.
class Thread : public detail::BlockPlace {
 public:
  ISOGRID_HD explicit Thread(const detail::Place& place) : BlockPlace(place) {}

  ISOGRID_HD Dim3 thread_idx() const { return place_.thread_idx; }

  ISOGRID_HD BlockGroup block() const {
    return {detail::rank_of(thread_idx(), block_dim()), block_size(), place_.inline_barriers};
  }
  ISOGRID_HD Warp warp(std::uint32_t mask = detail::all_lanes) const {
    return {block().rank() & (detail::warp_size - 1), mask};
  }
};

#ifndef __CUDACC_RTC__
namespace detail::engine {

/// Calls `body(thread)` for each thread of the row. Once a thread has waited, other fibers have run the rest.
template <class Body>
ISOGRID_INLINE void run_threads(const Row& row, const Body& body, bool inline_barriers = false) {
  Place place = row.first;
  place.inline_barriers = inline_barriers;
  const int first = place.thread_idx.x, count = row.count;
  running.lane = nullptr;
  running.turn = Turn{};
  for (int turn = 0; turn < count; ++turn) {
    running.turn = Turn{turn};
    place.thread_idx.x = first + turn;
    Thread thread{place};
    body(thread);
    // Where the body never calls the engine, this makes both stores dead, and the loop can vectorise.
    running.turn = Turn{};
    if (running.lane != nullptr) return;
  }
}

}  // namespace detail::engine
#endif

}  // namespace isogrid
