#include "check/kernel/waits.hpp"

#include <algorithm>
#include <bit>

#include "check/kernel/happens_before.hpp"
#include "check/kernel/race_rules.hpp"
#include "check/kernel/spins.hpp"
#include "check/kernel/unwritten.hpp"
#include "check/reports/wait_faults.hpp"

namespace isogrid::check {
namespace {

using detail::warp_size;
using detail::engine::WarpOp;

bool same_place(Site one, Site other) {
  return one.line == other.line && (one.file == other.file || (one.file != nullptr && other.file != nullptr &&
                                                               std::string_view{one.file} == other.file));
}

bool has_lane(std::uint32_t mask, int lane) { return (mask >> lane & 1U) != 0; }

void complete_tile_sync(BlockState& block, int rank, int warps) {
  const int threads = warps * warp_size;
  const std::span<Thread> tile = std::span{block.threads}.subspan(rank / threads * threads, threads);
  pass_tile_sync(block, tile);
  for (Thread& thread : tile) thread.is_waiting = false;
}

}  // namespace

void settle_last_access(Thread& thread) {
  if (thread.has_pending_report) settle_pending_report(thread);
  if (thread.carries_poison) settle_store(thread);
}

void begin_wait(Thread& thread, Wait wait, Site site, Address return_address) {
  settle_last_access(thread);
  thread.is_waiting = true;
  thread.wait = wait;
  thread.site = site;
  thread.wait_path = return_address != 0 ? extend(thread.path(), return_address) : thread.path();
}

void arrive_at_barrier(Thread& thread, Site site, Address return_address) {
  begin_wait(thread, Wait::barrier, site, return_address);
  BlockState& block = *thread.block;
  const Thread* const first = block.first_at_barrier;
  if (first == nullptr) {
    block.first_at_barrier = &thread;
    block.barrier_call = return_address;
    block.barrier_line = site.line;
    block.barrier_caller = thread.path();
  } else if (!same_place(first->site, site) || paths_part(first->wait_path, thread.wait_path)) {
    report_other_barrier(thread, *first);
  }
}

void arrive_in_warp(Thread& thread, const WarpCall& call) {
  thread.warp_call = &call;
  if (!has_lane(call.mask, thread.rank % warp_size)) report_lane_outside_mask(thread);
}

void complete_barrier(BlockState& block) {
  // To return early is allowed. But a thread that raced on its way out has skipped a barrier that it needed.
  if (block.has_race && block.returned_since_barrier != nullptr && block.first_at_barrier != nullptr) {
    const auto skipper = std::ranges::find_if(
        block.threads, [](const Thread& thread) { return thread.has_raced && thread.calls == nullptr; });
    if (skipper != block.threads.end()) report_skipped_barrier(*block.first_at_barrier, *skipper);
  }
  block.first_at_barrier = block.returned_since_barrier = nullptr;
  block.barrier_call = 0;
  pass_barrier(block);
  RaceRules::note_barrier(block);
  SpinDetector::note_barrier(block);
}

void complete_warp_call(Thread& thread) {
  BlockState& block = *thread.block;
  const WarpCall& call = *thread.warp_call;
  if (call.op == WarpOp::tile) {
    complete_tile_sync(block, thread.rank, call.source);
    return;
  }

  const int first_rank = thread.rank / warp_size * warp_size;
  const std::span<Thread> warp = std::span{block.threads}.subspan(
      first_rank, std::min<std::size_t>(warp_size, block.threads.size() - first_rank));
  std::uint32_t members = 0;
  for (int lane = 0; lane < std::ssize(warp); ++lane) {
    if (!has_lane(call.mask, lane) || !warp[lane].is_waiting || warp[lane].wait != Wait::warp) continue;
    members |= 1U << lane;
    warp[lane].is_waiting = false;
  }
  if (call.op == WarpOp::sync) pass_warp_sync(block, warp, call.mask);
  if (block.uses_flags) {
    share_clocks(warp, members);
    RaceRules::note_warp_call(warp, members);
  }
  if (call.op != WarpOp::shuffle) return;
  for (std::uint32_t left = members; left != 0; left &= left - 1) {
    const Thread& reader = warp[std::countr_zero(left)];
    if (!has_lane(members, reader.warp_call->source) && !reader.warp_call->drops_absent)
      report_absent_source(reader);
  }
}

void report_if_deadlocked(const BlockState& block) {
  const auto waits = [&](Wait wait) {
    return std::ranges::any_of(
        block.threads, [&](const Thread& thread) { return thread.is_waiting && thread.wait == wait; });
  };
  if (!waits(Wait::spin) && (waits(Wait::warp) || waits(Wait::barrier))) report_deadlock(block);
}

}  // namespace isogrid::check
