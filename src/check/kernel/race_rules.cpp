#include "check/kernel/race_rules.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "check/checker.hpp"
#include "check/handovers.hpp"

namespace isogrid::check {
namespace {

using detail::warp_size;

void report(Thread& thread, const Conflict& conflict, Race race = Race::plain) {
  BlockState& block = *thread.block;
  if (conflict.earlier.serial() == block.serial && race != Race::same_value)
    block.has_race = thread.has_raced = block.threads[conflict.earlier.thread()].has_raced = true;
  report_race(&conflict.region, conflict.access, conflict.now, conflict.earlier, race);
}

PendingReport pending(PendingReport::Type type, const Conflict& conflict, Race race) {
  return {type, conflict.now, conflict.earlier, &conflict.region, conflict.access, race};
}

void report_unless_a_peek(Thread& thread, const Conflict& conflict, Race race) {
  if (!checker().peeks.contains(conflict.now.path()))
    defer_report(thread, pending(PendingReport::Type::peek, conflict, race));
}

/// Both may be stores of one value, which shows only once the second is made.
void judge_two_stores(Thread& thread, const Conflict& conflict) {
  PendingReport same = pending(PendingReport::Type::same_value, conflict, Race::same_value);
  if (conflict.access.bytes > same.value.size()) {
    report(thread, conflict);
  } else if (!thread.has_pending_report) {  // One that is pending is of this very write.
    std::memcpy(same.value.data(), memory_at(conflict.access.address), conflict.access.bytes);
    defer_report(thread, same);
  }
}

}  // namespace

void RaceRules::judge(Thread& thread, const Conflict& conflict) {
  const auto& [region, access, now, old] = conflict;
  const bool has_block_scope = old.use() == Use::block_atomic_write || now.use() == Use::block_atomic_write;
  if (has_block_scope && old.serial() != now.serial()) {
    report(thread, conflict);
    return;
  }
  if (!order_.is_of_this_launch(old) && are_uses_of_a_flag(now, old)) {
    if (writes(old.use()) && !is_plain(now.use()))
      order_.acquire_from(*checker().timelines.find(old.serial()));
  } else if (!is_plain(now.use()) && !is_plain(old.use())) {
    judge_flags(thread, conflict);
  } else if (now.use() == Use::read && old.use() == Use::atomic_write) {
    report_unless_a_peek(thread, conflict, Race::plain);
  } else if (old.use() == Use::read && now.use() == Use::atomic_write) {
    if (!checker().peeks.contains(old.path())) report(thread, conflict);
  } else if (stores(now.use()) && stores(old.use()) && order_.is_of_this_launch(old)) {
    judge_two_stores(thread, conflict);
  } else {
    report(thread, conflict);
  }
}

/// Both accesses are volatile or atomic. That is how flags are used, so it is a race only with further cause.
void RaceRules::judge_flags(Thread& thread, const Conflict& conflict) {
  const auto& [region, access, now, old] = conflict;
  const FlagUse& flags = flags_in(thread, region);
  const bool one_block = old.serial() == now.serial();
  if (stores(old.use())) {
    const auto flag = flags.unfenced_data.find(access.address);
    if (flag != flags.unfenced_data.end() && thread.block->unfenced_flags_read.contains(flag->second) &&
        !checker().polling_reads.contains(now.path())) {
      report(thread, conflict, Race::writer_lacks_fence);
      return;
    }
  }

  if (stores(old.use()) && stores(now.use())) {
    // Threads may take turns by one flag, but not without looking at it.
    const bool is_flag =
        old.use() == Use::flag_write || now.use() == Use::flag_write || flags.polled.contains(access.address);
    if (!is_flag || (one_block && !thread.has_read_flag)) judge_two_stores(thread, conflict);
    return;
  }
  // Threads that have a barrier or a warp sync at hand, and trust to lock step instead.
  const Record read = writes(now.use()) ? old : now, write = writes(now.use()) ? now : old;
  const bool are_close =
      one_block && (region.memory == Memory::shared || old.thread() / warp_size == now.thread() / warp_size);
  if (are_close && write.use() == Use::volatile_write && read.use() == Use::volatile_read &&
      !checker().polling_reads.contains(read.path()))
    report(thread, conflict);
}

void RaceRules::judge_unfenced_read(Thread& thread, const Conflict& pair) {
  if (is_plain(pair.earlier.use()))
    report(thread, pair, Race::reader_lacks_fence);
  else
    report_unless_a_peek(thread, pair, Race::reader_lacks_fence);
}

FlagUse& RaceRules::flags_in(const Thread& thread, const Region& region) {
  return region.memory == Memory::shared ? thread.block->shared_flags : global_flags_;
}

void RaceRules::note_fence(Thread& thread, Scope scope) {
  thread.just_fenced = true;
  if (scope == Scope::device) thread.unfenced_write = thread.block->unfenced_write = 0;
}

Use RaceRules::classify_volatile_write(Thread& thread) {
  BlockState& block = *thread.block;
  block.uses_flags = true;
  const bool follows_fence = thread.just_fenced || block.just_fenced;
  thread.just_fenced = block.just_fenced = false;
  return follows_fence ? Use::flag_write : Use::volatile_write;
}

void RaceRules::note_flag_write(Thread& thread, const Region& region, const Access& access) {
  if (!thread.block->uses_flags) return;
  FlagUse& flags = flags_in(thread, region);
  flags.unfenced_data.erase(access.address);
  for (const Address data : {thread.unfenced_write, thread.block->unfenced_write}) {
    if (data == 0 || data == access.address) continue;
    flags.unfenced_data[data] = access.address;
    flags.unfenced_flags.insert(access.address);
  }
  if (stores(access.use)) thread.unfenced_write = access.address;
}

void RaceRules::note_flag_read(Thread& thread, const Region& region, const Access& access) {
  thread.has_read_flag = true;
  if (flags_in(thread, region).unfenced_flags.contains(access.address))
    thread.block->unfenced_flags_read.insert(access.address);
}

void RaceRules::note_polling(Thread& thread, const Region& region, const Access& access) {
  checker().polling_reads.insert(thread.record(access).path());
  flags_in(thread, region).polled.insert(access.address);
}

void RaceRules::note_barrier(BlockState& block) {
  if (std::exchange(block.has_race, false))
    for (Thread& thread : block.threads) thread.has_raced = false;
  if (!block.uses_flags) return;
  for (Thread& thread : block.threads) {
    block.just_fenced |= std::exchange(thread.just_fenced, false);
    if (thread.unfenced_write != 0) block.unfenced_write = std::exchange(thread.unfenced_write, 0);
  }
}

void RaceRules::note_warp_call(std::span<Thread> warp, std::uint32_t members) {
  bool just_fenced = false;
  for (std::uint32_t left = members; left != 0; left &= left - 1)
    just_fenced |= warp[std::countr_zero(left)].just_fenced;
  for (std::uint32_t left = members; left != 0; left &= left - 1)
    warp[std::countr_zero(left)].just_fenced = just_fenced;
}

void RaceRules::note_compare_and_swap(Thread& thread, Region& region, const Access& access) {
  BlockState& block = *thread.block;
  for (const Record& old :
       block.shadow_of(region).word(region.shadow_offset(access.address) / word_bytes).cell.records) {
    if (old.use() != Use::read || old.serial() != block.serial || old.time() < block.barrier_time) continue;
    // In lock step, another lane's record of the same read may have taken the place of the thread's own.
    const bool is_fellows =
        thread.last_plain == access.address && old.thread() / warp_size == thread.rank / warp_size;
    if (old.thread() == thread.rank || is_fellows) checker().peeks.insert(old.path());
  }
}

void defer_report(Thread& thread, const PendingReport& report) {
  PendingReport& pending = thread.block->pending_report;
  if (thread.has_pending_report) {
    // One read may meet several atomics. A race outweighs a missing fence.
    if (report.type == PendingReport::Type::peek && pending.now.path() == report.now.path()) {
      if (pending.race != Race::plain) pending = report;
      return;
    }
    settle_pending_report(thread);
  }
  pending = report;
  thread.has_pending_report = true;
}

void settle_pending_report(Thread& thread) {
  thread.has_pending_report = false;
  const PendingReport& pending = thread.block->pending_report;
  if (pending.type == PendingReport::Type::index) {
    report_bad_index(pending.index, pending.array_type, pending.now);
    return;
  }
  const Conflict conflict{*pending.region, pending.access, pending.now, pending.earlier};
  if (pending.type == PendingReport::Type::same_value) {
    const bool same =
        std::memcmp(pending.value.data(), memory_at(pending.access.address), pending.access.bytes) == 0;
    report(thread, conflict, same ? Race::same_value : Race::plain);
  } else if (!checker().peeks.contains(pending.now.path())) {
    report(thread, conflict, pending.race);
  }
}

}  // namespace isogrid::check
