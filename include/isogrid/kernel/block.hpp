#pragma once

#include <type_traits>

#include "isogrid/kernel/thread.hpp"

// clang's `flatten` goes one level deep, and a kernel left out of line would miss its instruction set.
#if defined(__clang__) && __clang_major__ >= 15 && defined(__OPTIMIZE__) && !defined(__CUDACC__)
#define ISOGRID_INLINE_CALL [[clang::always_inline]]
#else
#define ISOGRID_INLINE_CALL
#endif

namespace isogrid {
namespace detail {

/// How a block-style kernel runs on the host.
enum class BlockMode {
  per_thread,  ///< Once for each thread, as on the GPU.
  loops,       ///< Once for the block, with a loop over its threads in each step.
};

}  // namespace detail

/// What a block-style kernel is given. The kernel is a series of steps, each followed by a barrier.
///
/// Code between the steps must be the same for all threads, and must write no memory. The threads of one step
/// must not depend on each other, other than through atomics that do not wait.
class Block : public detail::BlockPlace {
  using Site = detail::Site;

 public:
  ISOGRID_HD Block(const detail::Place& place, detail::BlockMode mode) : BlockPlace(place), mode_(mode) {}

  ISOGRID_HD int size() const { return block_size(); }

  /// The position of a thread in the block, with x running fastest.
  ISOGRID_HD int rank(Dim3 thread) const { return detail::rank_of(thread, block_dim()); }

  /// A step in which every thread calls `step(thread_idx)`.
  template <class Step>
  ISOGRID_HD ISOGRID_INLINE void each_thread(Step&& step, Site site = Site::here()) const {
    if (mode_ == detail::BlockMode::loops) {
      for (int z = 0; z < block_dim().z; ++z) {
        for (int y = 0; y < block_dim().y; ++y) run_row(block_dim().x, y, z, step);
      }
    } else {
      step(Dim3(place_.thread_idx));
      detail::sync_block(site);
    }
  }

  /// A step for the threads of rank below `count`. Faster on `Cpu` than a test inside `each_thread`.
  template <class Step>
  ISOGRID_HD ISOGRID_INLINE void first_threads(int count, Step&& step, Site site = Site::here()) const {
    if (mode_ == detail::BlockMode::loops) {
      const Dim3 shape = block_dim();
      for (int z = 0; z < shape.z; ++z) {
        for (int y = 0; y < shape.y && count > 0; ++y, count -= shape.x) {
          run_row(count < shape.x ? count : shape.x, y, z, step);
        }
      }
    } else {
      if (rank(place_.thread_idx) < count) step(Dim3(place_.thread_idx));
      detail::sync_block(site);
    }
  }

  /// A step in which one thread calls `step()`.
  template <class Step>
  ISOGRID_HD ISOGRID_INLINE void once(Step&& step, Site site = Site::here()) const {
    if (mode_ == detail::BlockMode::loops) {
      step();
    } else {
      if (rank(place_.thread_idx) == 0) step();
      detail::sync_block(site);
    }
  }

 private:
  template <class T>
  friend class PerThread;

  friend ISOGRID_HD bool runs_as_loops(const Block& block) { return block.mode_ == detail::BlockMode::loops; }

  template <class Step>
  ISOGRID_HD ISOGRID_INLINE static void run_row(int count, int y, int z, Step& step) {
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int x = 0; x < count; ++x) ISOGRID_INLINE_CALL step(Dim3{x, y, z});
  }

  detail::BlockMode mode_;
};

/// A variable of each thread of a block-style kernel, which keeps its value from step to step: a register on
/// the GPU, an array on `Cpu`. A thread may touch only its own.
template <class T>
class PerThread {
  static_assert(std::is_trivially_copyable_v<T>,
                "isogrid: the type of a PerThread must be trivially copyable");

 public:
  ISOGRID_HD ISOGRID_INLINE explicit PerThread([[maybe_unused]] const Block& block, const T& initial = T{})
      : own_(initial) {
#ifndef __CUDA_ARCH__
    if (block.mode_ == detail::BlockMode::per_thread) return;
    block_dim_ = block.block_dim();
    all_ = new T[block.size()];
    for (int rank = 0; rank < block.size(); ++rank) all_[rank] = initial;
#endif
  }

  ISOGRID_HD ISOGRID_INLINE PerThread(PerThread&& other) noexcept
      : own_(other.own_), all_(other.all_), block_dim_(other.block_dim_) {
    other.all_ = nullptr;
  }

  PerThread(const PerThread&) = delete;
  PerThread& operator=(const PerThread&) = delete;

  ISOGRID_HD ISOGRID_INLINE ~PerThread() {
#ifndef __CUDA_ARCH__
    delete[] all_;
#endif
  }

  ISOGRID_HD ISOGRID_INLINE T& operator[](Dim3 thread) { return element(*this, thread); }
  ISOGRID_HD ISOGRID_INLINE const T& operator[](Dim3 thread) const { return element(*this, thread); }

 private:
  template <class Self>
  ISOGRID_HD ISOGRID_INLINE static auto& element(Self& self, [[maybe_unused]] Dim3 thread) {
#ifdef __CUDA_ARCH__
    // A choice between two addresses would move a large value from registers to local memory.
    return self.own_;
#else
    return self.all_ == nullptr ? self.own_ : self.all_[detail::rank_of(thread, self.block_dim_)];
#endif
  }

  T own_;
  T* all_ = nullptr;
  Dim3 block_dim_;
};

}  // namespace isogrid
