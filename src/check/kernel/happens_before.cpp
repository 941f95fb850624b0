#include "check/kernel/happens_before.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "check/checker.hpp"

namespace isogrid::check {
namespace {

using detail::warp_size;

bool has_lane(std::uint32_t mask, int lane) { return (mask >> lane & 1U) != 0; }

/// Moves the thread's time on, and returns all that happens before its present.
ThreadClock clock_at_fence(Thread& thread) {
  BlockState& block = *thread.block;
  block.uses_flags = true;
  block.latest_time = std::max(block.latest_time, ++thread.time);
  LaneTimes lanes = block.lanes_seen.empty() ? LaneTimes{} : block.lanes_seen[thread.rank];
  lanes[thread.rank % warp_size] = thread.time;

  if (!block.clocks.acquired.covers(block.rank, 0, block.barrier_time - 1))
    block.clocks.acquired.join({block.rank, block.barrier_time});
  ThreadClock all = thread.clocks.acquired;
  for (const ThreadClock* more : {&thread.clocks.observed, &block.clocks.acquired, &block.clocks.observed})
    all.join(*more);
  all.join({block.rank, thread.rank / warp_size, lanes});
  return all;
}

void acquire_into(ThreadClock& clock, BlockState& block, const ReleaseClocks& flags, Address flag) {
  const auto found = flags.find(flag);
  if (found == flags.end()) return;
  clock.join(found->second);
  block.uses_flags = true;
}

/// A flag in a cluster's shared memory has one name, whichever block uses it. No address has the top bits.
Address name_in_cluster(const BlockState& block, const Region& region, Address flag) {
  const BlockState* const owner = region.mirrored_block < 0 ? &block : block.cluster[region.mirrored_block];
  const Address rank = owner != nullptr ? owner->rank : block.rank;
  return Address{1} << 62U | rank << 28U | static_cast<Address>(region.shared_index) << 18U |
         (flag - region.begin);
}

}  // namespace

HappensBefore::HappensBefore(Operation launch, bool may_start_early) : begun_(std::move(launch)) {
  Timelines& timelines = checker().timelines;
  const Operation* const earlier = may_start_early ? timelines.unawaited_of(begun_.stream) : nullptr;
  if (earlier != nullptr && earlier->type == Operation::Type::launch &&
      !checker().host_clock().covers(*earlier)) {
    begun_.overlapped = overlapped_first_ = earlier->first;
    overlapped_count_ = earlier->last + 1 - earlier->first;
  }
  begin(begun_);
}

HappensBefore::~HappensBefore() { end(); }

void HappensBefore::begin(Operation operation) {
  operation.is_running = true;
  const Operation& begun = checker().begin(std::move(operation));
  first_ = begun.first;
  last_ = begun.last;
  clock_ = begun.before;
  if (overlapped_first_ >= first_) overlapped_count_ = 0;  // The serials have started anew.
  floor_ = std::min(clock_.floor, overlapped_count_ > 0 ? overlapped_first_ : first_);
}

void HappensBefore::end() {
  operation().is_running = false;
  checker().timelines.clock_of(begun_.stream).join(clock_);
}

Operation& HappensBefore::operation() {
  Operation* const found = checker().timelines.find(first_);
  return found != nullptr && found->stream == begun_.stream ? *found : begun_;
}

void HappensBefore::pass_grid_sync() {
  end();
  begin(operation());
}

bool HappensBefore::precedes_launch(Serial serial) const {
  return checker().timelines.precedes(serial, clock_);
}

bool HappensBefore::precedes_by_clocks(const Record& old, const Thread& thread) const {
  const auto covers = [&](const ThreadClock& clock) {
    return clock.covers(old.serial() - first_, old.thread(), old.time());
  };
  const FenceClocks &own = thread.clocks, &of_block = thread.block->clocks;
  return covers(own.acquired) || covers(of_block.acquired) || covers(own.observed) ||
         covers(of_block.observed);
}

bool HappensBefore::lacks_acquire_fence(const Record& old, const Thread& thread) const {
  const auto covers = [&](const ThreadClock& clock) {
    return clock.covers(old.serial() - first_, old.thread(), old.time());
  };
  return is_of_this_launch(old) && !covers(thread.clocks.acquired) && !covers(thread.block->clocks.acquired);
}

void HappensBefore::fence(Thread& thread, Scope scope) {
  FenceClocks& clocks = thread.clocks;
  clocks.block_release = clock_at_fence(thread);
  if (scope == Scope::block) return;
  clocks.device_release = clocks.block_release;
  clocks.acquired.join(std::exchange(clocks.observed, {}));
  clocks.acquired.join(thread.block->clocks.observed);
  operation().has_fenced = true;
}

// The threads of a block share their first cache, so among them a reader needs no fence.
void HappensBefore::acquire(Thread& thread, const Region& region, const Access& flag) {
  BlockState& block = *thread.block;
  acquire_into(thread.clocks.acquired, block, block.release_clocks, flag.address);
  if (flag.use == Use::block_atomic_write) return;
  if (region.spans_cluster)
    acquire_into(thread.clocks.observed, block, release_clocks_,
                 name_in_cluster(block, region, flag.address));
  else
    acquire_into(thread.clocks.observed, block, release_clocks_, flag.address);
}

void HappensBefore::release(Thread& thread, const Region& region, const Access& flag) {
  BlockState& block = *thread.block;
  if (!block.uses_flags) return;
  const bool leaves_block = !region.is_of_one_block() && flag.use != Use::block_atomic_write;
  const Address name = region.spans_cluster ? name_in_cluster(block, region, flag.address) : flag.address;
  for (const FenceClocks* clocks : {&thread.clocks, &block.clocks}) {
    if (leaves_block && !clocks->device_release.empty()) release_clocks_[name].join(clocks->device_release);
    if (!clocks->block_release.empty()) block.release_clocks[flag.address].join(clocks->block_release);
  }
}

void HappensBefore::acquire(Thread& thread, Signal signal) {
  BlockState& block = *thread.block;
  acquire_into(thread.clocks.acquired, block, signal.leaves_block ? release_clocks_ : block.signals,
               signal.name);
}

void HappensBefore::release(Thread& thread, Signal signal) {
  (signal.leaves_block ? release_clocks_ : thread.block->signals)[signal.name].join(clock_at_fence(thread));
}

void HappensBefore::acquire_from(const Operation& other) {
  // Without a fence, a kernel's flag tells only that the work before that kernel is done.
  const Clock told = other.type != Operation::Type::launch || other.has_fenced ? other.after() : other.before;
  if (overlapped_count_ > 0 && checker().timelines.precedes(overlapped_first_, told)) overlapped_count_ = 0;
  clock_.join(told);
  operation().before = clock_;
}

void pass_barrier(BlockState& block) {
  block.barrier_time = ++block.latest_time;
  if (!block.uses_flags) return;
  for (Thread& thread : block.threads) block.clocks.join(std::exchange(thread.clocks, {}));
}

void pass_warp_sync(BlockState& block, std::span<Thread> warp, std::uint32_t mask) {
  block.lanes_seen.resize(block.threads.size());
  const std::span<LaneTimes> seen =
      std::span{block.lanes_seen}.subspan(warp.data() - block.threads.data(), warp.size());
  Time time = 0;
  LaneTimes all{};
  for (int lane = 0; lane < std::ssize(warp); ++lane) {
    if (!has_lane(mask, lane)) continue;
    time = std::max(time, warp[lane].time + 1);
    if (mask != detail::all_lanes) std::ranges::transform(all, seen[lane], all.begin(), std::ranges::max);
  }
  for (int lane = 0; lane < warp_size; ++lane)
    if (has_lane(mask, lane)) all[lane] = time;
  for (int lane = 0; lane < std::ssize(warp); ++lane) {
    if (!has_lane(mask, lane)) continue;
    warp[lane].time = time;
    seen[lane] = all;
  }
  block.latest_time = std::max(block.latest_time, time);
}

void pass_tile_sync(BlockState& block, std::span<Thread> tile) {
  FenceClocks all;
  for (std::size_t first = 0; first < tile.size(); first += warp_size) {
    pass_warp_sync(block, tile.subspan(first, warp_size), detail::all_lanes);
    const auto rank = static_cast<int>(&tile[first] - block.threads.data());
    all.acquired.join({block.rank, rank / warp_size, block.lanes_seen[rank]});
  }
  // Many threads hold the same as the one before them, from the last such barrier.
  for (const Thread& thread : tile)
    if (&thread == tile.data() || thread.clocks != (&thread)[-1].clocks) all.join(thread.clocks);
  for (Thread& thread : tile) thread.clocks = all;
  block.uses_flags = true;
}

void share_clocks(std::span<Thread> warp, std::uint32_t members) {
  FenceClocks all;
  for (std::uint32_t left = members; left != 0; left &= left - 1)
    all.join(warp[std::countr_zero(left)].clocks);
  for (std::uint32_t left = members; left != 0; left &= left - 1) warp[std::countr_zero(left)].clocks = all;
}

}  // namespace isogrid::check
