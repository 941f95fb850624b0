#pragma once

// Happens-before within a launch. One access happens before another if a chain of these leads from it to the
// other: the order of one thread, a barrier, a warp sync, a grid sync, a signal, and a fence followed by a
// flag that another thread reads. A flag is any atomic or volatile word.
//
// Barriers and warp syncs are mere times. Only blocks that use fences or flags pay for vector clocks.

#include <span>

#include "check/kernel/threads.hpp"
#include "check/timelines.hpp"

namespace isogrid::check {

enum class Scope { block, device };

class HappensBefore {
 public:
  /// Begins the launch as an operation of its stream. If it may start early, a kernel just before it there
  /// precedes only the blocks that have waited for that.
  HappensBefore(Operation launch, bool may_start_early);
  HappensBefore(const HappensBefore&) = delete;
  HappensBefore& operator=(const HappensBefore&) = delete;
  ~HappensBefore();

  /// Valid until another operation begins.
  Operation& operation();
  Serial serial_of(Index block) const { return first_ + static_cast<Serial>(block); }
  bool is_of_this_launch(const Record& record) const { return record.serial() - first_ <= last_ - first_; }
  /// All records below it happen before the whole launch.
  Serial floor() const { return floor_; }

  /// `shared` says whether the record is of shared memory that no other block can use.
  bool precedes(const Record& old, const Thread& thread, bool shared) const;
  bool precedes_launch(Serial serial) const;
  /// For a record of another block that precedes the thread: whether it does so only by a flag that was read
  /// with no fence after it.
  bool lacks_acquire_fence(const Record& old, const Thread& thread) const;

  void fence(Thread& thread, Scope scope);
  void acquire(Thread& thread, const Region& region, const Access& flag);
  void release(Thread& thread, const Region& region, const Access& flag);
  void acquire(Thread& thread, Signal signal);
  void release(Thread& thread, Signal signal);
  /// The launch has read a flag that another operation raised. All of the launch counts as told.
  void acquire_from(const Operation& other);

  /// What follows is as another launch on the same stream. Each block must then get its new serial.
  void pass_grid_sync();

 private:
  void begin(Operation operation);
  void end();
  bool precedes_by_clocks(const Record& old, const Thread& thread) const;

  Operation begun_;  ///< A copy, for a launch that outlives its era.
  Serial first_ = 0;
  Serial last_ = 0;
  Serial floor_ = 0;
  Serial overlapped_first_ = 0;  ///< Of that kernel's blocks.
  Serial overlapped_count_ = 0;
  Clock clock_;
  ReleaseClocks release_clocks_;
};

void pass_barrier(BlockState& block);

/// Orders the accesses of the mask's lanes, those that have returned too.
void pass_warp_sync(BlockState& block, std::span<Thread> warp, std::uint32_t mask);

/// The barrier of a tile of several whole warps.
void pass_tile_sync(BlockState& block, std::span<Thread> tile);

/// A lane that has read a flag may tell the others by a shuffle or a vote.
void share_clocks(std::span<Thread> warp, std::uint32_t members);

[[gnu::always_inline]] inline bool HappensBefore::precedes(const Record& old, const Thread& thread,
                                                           bool shared) const {
  using detail::warp_size;
  const BlockState& block = *thread.block;
  if (old.serial() == block.serial) {
    if (old.time() < block.barrier_time || old.thread() == thread.rank) return true;
    if (!block.lanes_seen.empty() && old.thread() / warp_size == thread.rank / warp_size &&
        old.time() < block.lanes_seen[thread.rank][old.thread() % warp_size])
      return true;
    return block.uses_flags && precedes_by_clocks(old, thread);
  }
  // In shared memory, another serial is an earlier block's, or the block's own from before a grid sync.
  if (shared || old.serial() < floor_) return true;
  if (old.serial() - overlapped_first_ < overlapped_count_) return block.has_awaited_earlier_kernel;
  if (!is_of_this_launch(old)) return precedes_launch(old.serial());
  return block.uses_flags && precedes_by_clocks(old, thread);
}

}  // namespace isogrid::check
