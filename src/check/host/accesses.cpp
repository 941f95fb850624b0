#include "check/host/accesses.hpp"

#include <utility>

#include "check/checker.hpp"
#include "check/handovers.hpp"
#include "check/host/signals.hpp"
#include "check/host/threads.hpp"
#include "check/reports/faults.hpp"

namespace isogrid::check {
namespace {

/// Has no bytes if there is none.
thread_local Access unsettled_flag_read{};

/// The region is null for ordinary host memory.
void check_written(const Region* region, const Access& access, Record now) {
  CopiedGaps& gaps = checker().copied_gaps;
  if (writes(access.use)) {
    gaps.forget(access.address, access.bytes);
    return;
  }
  if (region != nullptr) {
    const std::size_t first = region->shadow_offset(access.address), end = first + access.bytes;
    if (region->shadow.end_of_run(first, end, false) != end) return;
  }
  if (const auto gap = gaps.take(access)) report_copied_gap(access, now, *gap);
  // Zeros, which the largest allocations keep, are too common in what is written unseen.
  else if (region != nullptr && region->is_poisoned && region->looks_unwritten(access.address, access.bytes))
    report_unwritten(*region, access, now);
}

/// The serial to record the calling thread's access under. It needs none if all later work is ordered after
/// it.
Serial serial_for_access() {
  if (!host_threads().has_concurrency()) return 0;
  const Segment segment = host_threads().segment();
  const Operation* const open = checker().timelines.find(segment.serial);
  if (open != nullptr && open->stream == segment.timeline) return segment.serial;
  const Operation& begun = checker().begin({segment.type, segment.timeline});
  host_threads().begin_segment(begun);
  return begun.first;
}

void check_in_region(Region& region, const Access& access, Record now) {
  check_written(&region, access, now);
  if (!writes(access.use)) checker().regions.note_addresses_in(access.address, access.bytes);
  Clock clock = checker().host_clock();
  const Serial serial = serial_for_access();
  if (host_threads().segment().type == Operation::Type::callback) now = {serial, 0, 0, now.path(), now.use()};
  if (const Clock handed = check_order(region, access, now, serial, clock); handed != Clock{})
    checker().advance_host(handed);
  if (!is_plain(access.use) && !stores(access.use)) unsettled_flag_read = access;
}

}  // namespace

void check_host_access(const Access& access) {
  if (runs_signal_handler()) return;
  const Checker::Lock lock;
  const Record now{0, 0, 0, extend(0, access.return_address), access.use};
  Region* const region = checker().regions.near(access.address);
  const bool is_held = region != nullptr && region->holds(access.address, access.bytes);
  if (!interest.in_arena(access.address) && !is_held) {
    checker().downloads.check(checker().timelines, access, now, checker().host_clock());
    check_written(nullptr, access, now);
  } else if (region != nullptr && !region->host_may_touch()) {
    report_host_in_device_memory(*region, access, now);
  } else if (!is_held || region->state != Region::State::live) {
    report_stray(region, access, now);
  } else {
    check_in_region(*region, access, now);
  }
}

void check_host_comparison(const Access& read) {
  const Checker::Lock lock;
  if (const auto gap = checker().copied_gaps.take_within(read))
    report_copied_gap(read, {0, 0, 0, extend(0, read.return_address), read.use}, *gap);
}

void settle_flag_read() {
  const Access read = std::exchange(unsettled_flag_read, {});
  Region* const region = read.bytes != 0 ? checker().regions.near(read.address) : nullptr;
  if (region == nullptr || region->state != Region::State::live || !region->holds(read.address, read.bytes))
    return;
  for (const Record& old :
       region->shadow.word(region->shadow_offset(read.address) / word_bytes).cell.records) {
    const Operation* const raiser = checker().timelines.find(old.serial());
    if (raiser != nullptr && writes(old.use()) && !is_plain(old.use()))
      host_threads().advance_to(raiser->after());
  }
}

Clock check_order(Region& region, const Access& access, Record now, Serial serial, const Clock& clock) {
  Timelines& timelines = checker().timelines;
  const std::size_t first = region.shadow_offset(access.address);
  Clock handed;
  const auto judge = [&](const Record& old, std::size_t offset) {
    if (timelines.precedes(old.serial(), clock)) return true;
    if (!writes(old.use()) && !writes(now.use())) return false;
    const Operation& other = *timelines.find(old.serial());
    if (now.serial() == 0 && other.type == Operation::Type::host)
      return false;  // No business of the device's.
    if (!are_uses_of_a_flag(now, old))
      report_race(&region, {access.address + (offset - first), access.bytes, access.use}, now, old);
    else if (writes(old.use()) && !stores(now.use()))
      handed.join(other.after());
    return false;
  };
  region.shadow.each_word(
      first, first + access.bytes, [&](Shadow::Word word, unsigned bytes, std::size_t offset) {
        if (writes(now.use())) word.written |= bytes;
        if (serial != 0) {
          word.cell.add(
              Record{serial, 0, 0, now.path(), now.use()}.of_bytes(bytes),
              [&](const Record& old) { return judge(old, offset); },
              [](const Record& old) { return std::pair{writes(old.use()), old.serial()}; });
          return;
        }
        for (const Record& old : word.cell.records)
          if ((old.bytes() & bytes) != 0) judge(old, offset);
      });
  if (writes(now.use())) region.shadow.note_write();
  return handed;
}

}  // namespace isogrid::check
