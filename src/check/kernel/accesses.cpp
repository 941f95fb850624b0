#include "check/kernel/accesses.hpp"

#include "check/kernel/async_copies.hpp"
#include "check/kernel/launch_watcher.hpp"
#include "check/kernel/unwritten.hpp"

namespace isogrid::check {
namespace {

using detail::warp_size;

/// The widest access of a GPU, and the narrowest for which a processor may insist on alignment too.
constexpr std::size_t widest_access = 16;

/// Which record a full cell keeps: the less like the thread's access it is, the more races it can still show.
int worth(const Record& old, const Thread& thread) {
  if (!thread.launch->order.is_of_this_launch(old)) return writes(old.use()) ? 3 : 1;
  const bool own_block = old.serial() == thread.block->serial;
  const bool before_barrier = own_block && old.time() < thread.block->barrier_time;
  if (writes(old.use()) && old.use() != Use::atomic_write) return before_barrier ? 4 : 6;
  if (!own_block) return 5;
  return before_barrier || old.thread() / warp_size == thread.rank / warp_size ? 0 : 2;
}

/// Of two accesses that are not ordered. The atomics of one launch are never at odds.
[[gnu::always_inline]] inline bool conflict(const HappensBefore& order, Record now, Record old) {
  const bool are_atomics = now.use() == Use::atomic_write && old.use() == Use::atomic_write;
  return (writes(now.use()) || writes(old.use())) && !(are_atomics && order.is_of_this_launch(old));
}

/// Returns whether any of the bytes had been written.
[[gnu::always_inline]] inline bool check_word(Thread& thread, const Region& region, const Access& access,
                                              Record now, Shadow::Word word) {
  const HappensBefore& order = thread.launch->order;
  const bool shared = region.is_of_one_block();
  const bool may_be_stale = now.use() == Use::read && !shared && thread.block->uses_flags;
  // The atomics on a word have an order. So a thread that drew the last ticket may reset the counter.
  enum class LastAtomic { unseen, precedes, other } last_atomic = LastAtomic::unseen;

  const auto judge = [&](const Record& old) {
    const bool ordered = order.precedes(old, thread, shared);
    if (now.use() == Use::write && is_atomic(old.use())) [[unlikely]] {
      if (last_atomic == LastAtomic::unseen) last_atomic = ordered ? LastAtomic::precedes : LastAtomic::other;
      if (last_atomic == LastAtomic::precedes) return true;
    }
    if (ordered) {
      if (may_be_stale && writes(old.use()) && old.serial() != now.serial() &&
          order.lacks_acquire_fence(old, thread))
        RaceRules::judge_unfenced_read(thread, {region, access, now, old});
      return true;
    }
    if (conflict(order, now, old)) [[unlikely]]
      thread.launch->races.judge(thread, {region, access, now, old});
    return false;
  };
  word.cell.add(now, judge, [&](const Record& old) { return worth(old, thread); });

  const bool was_written = (word.written & now.bytes()) != 0;
  if (writes(now.use())) word.written |= now.bytes();
  return was_written;
}

/// Holds the access against the shadow's records, and adds its own. Returns whether it finds only unwritten
/// bytes.
bool check_and_record(Thread& thread, Region& region, const Access& access) {
  const HappensBefore& order = thread.launch->order;
  if (thread.has_pending_report && writes(access.use)) [[unlikely]]
    settle_pending_report(thread);
  if (thread.carries_poison) [[unlikely]]
    follow_poison(thread, &region, access);
  const Record now = thread.record(access);
  if (region.born >= order.floor() && !order.precedes_launch(region.born)) [[unlikely]]
    report_use_before_allocation(region, access, now);
  if (region.memory == Memory::constant && writes(access.use)) [[unlikely]]
    report_constant_write(region, access, now);

  Shadow& shadow = thread.block->shadow_of(region);
  bool any_written = false;
  for (std::size_t first = region.shadow_offset(access.address), end = first + access.bytes; first < end;) {
    const std::size_t stop = std::min(end, (first | (word_bytes - 1)) + 1);
    any_written |= check_word(thread, region, access, now.of_bytes(Shadow::bytes_between(first, stop)),
                              shadow.word(first / word_bytes));
    first = stop;
  }
  if (writes(access.use)) shadow.note_write();
  // A struct is read whole, padding and unused members too. So only a read of nothing at all is a fault.
  return !any_written && region.looks_unwritten(access.address, access.bytes);
}

/// Null for memory that is not checked, and after a report.
Region* checked_region_of(Thread& thread, const Access& access) {
  Region* const region = thread.launch->memory.region_of(thread, access);
  return region != nullptr && region->state != Region::State::unchecked ? region : nullptr;
}

void read_flag(Thread& thread, const Region& region, const Access& access) {
  thread.launch->order.acquire(thread, region, access);
  thread.launch->races.note_flag_read(thread, region, access);
}

void write_flag(Thread& thread, const Region& region, const Access& access) {
  thread.launch->races.note_flag_write(thread, region, access);
  thread.launch->order.release(thread, region, access);
}

}  // namespace

void check_plain_access(Thread& thread, const Access& access) {
  LaunchWatcher& launch = *thread.launch;
  Region* const region = launch.memory.region_of(thread, access);
  if (region == nullptr) return;
  launch.fast_paths.add(thread, *region, access, launch.order.floor());
  if (region->state == Region::State::unchecked) return;

  const Address last_plain = thread.last_plain;
  launch.spins.before_plain_access(thread, *region, access);
  if (region->state != Region::State::live) return;
  if (check_and_record(thread, *region, access) && !writes(access.use) && access.is_used) [[unlikely]]
    on_unwritten_read(thread, *region, access, last_plain);
  // A copy into another block counts as made at once, and only that block's barrier orders it.
  if (access.use == Use::async_copy && region->mirrored_block < 0) [[unlikely]]
    start_copy(thread, *region, access);
}

void check_volatile_access(Thread& thread, Access access) {
  LaunchWatcher& launch = *thread.launch;
  if (!writes(access.use)) launch.spins.before_volatile_read(thread, access.address);
  Region* const region = checked_region_of(thread, access);
  if (region == nullptr) return;
  if (launch.spins.note_flag_access(thread, *region, access))
    launch.races.note_polling(thread, *region, access);

  if (writes(access.use)) {
    access.use = RaceRules::classify_volatile_write(thread);
    check_and_record(thread, *region, access);
    write_flag(thread, *region, access);
  } else {
    if (check_and_record(thread, *region, access)) on_unwritten_read(thread, *region, access, 0);
    read_flag(thread, *region, access);
  }
}

void check_atomic(Thread& thread, const Access& access, bool reads) {
  check_alignment(thread, access.address, access.bytes, access.return_address);
  Region* const region = checked_region_of(thread, access);
  if (region == nullptr) return;
  thread.launch->spins.note_flag_access(thread, *region, access);
  // What the flag hands over does not order the atomic itself, which would be made if it came earlier too.
  if (check_and_record(thread, *region, access) && reads) on_unwritten_read(thread, *region, access, 0);
  read_flag(thread, *region, access);
  if (writes(access.use)) write_flag(thread, *region, access);
}

void note_compare_and_swap(Thread& thread, const Access& access) {
  if (Region* const region = checked_region_of(thread, access))
    RaceRules::note_compare_and_swap(thread, *region, access);
}

void note_fence(Thread& thread, Scope scope) {
  thread.launch->order.fence(thread, scope);
  RaceRules::note_fence(thread, scope);
}

void check_alignment(Thread& thread, Address address, std::size_t alignment, Address return_address) {
  alignment = std::min(alignment, widest_access);
  if (address % alignment == 0) return;
  if (thread.carries_poison) report_unwritten_reads(thread);  // The pointer may be one of them.
  report_misaligned(thread.launch->memory.near(address), address, alignment,
                    thread.record({address, 0, Use::read, return_address}));
  if (alignment == widest_access) thread.launch->end_kernel(true);
}

void note_bad_index(Thread& thread, std::int64_t index, const char* array_type, Address return_address) {
  if (thread.carries_poison) report_unwritten_reads(thread);  // The index may be one of them.
  defer_report(thread, {.type = PendingReport::Type::index,
                        .now = thread.record({0, 0, Use::read, return_address}),
                        .index = index,
                        .array_type = array_type});
}

}  // namespace isogrid::check
