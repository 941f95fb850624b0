#include "check/kernel/unwritten.hpp"

#include <algorithm>
#include <utility>

#include "check/kernel/launch_watcher.hpp"

namespace isogrid::check {
namespace {

CarriedPoison& poison_of(const Thread& thread) { return thread.block->carried_poison[thread.rank]; }

/// g++ announces the store of `a = b` before its load, if they are structs.
void look_back_at_store(Thread& thread, Address address, std::size_t bytes) {
  Region* const region = thread.launch->memory.near(address);
  if (region == nullptr || region->state != Region::State::live || !region->holds(address, bytes)) return;
  poison_of(thread).store = {address, bytes, Use::write};
  poison_of(thread).store_region = region;
}

/// Takes the bytes off the latest reads. Returns where the first of those bytes came from.
Path count_as_copied(std::vector<CarriedPoison::Read>& reads, std::size_t bytes) {
  Path origin = 0;
  while (bytes > 0 && !reads.empty()) {
    CarriedPoison::Read& read = reads.back();
    origin = read.region->unwritten_from != 0 ? read.region->unwritten_from : read.path;
    const std::size_t copied = std::min(bytes, read.bytes_not_stored);
    bytes -= copied;
    read.bytes_not_stored -= copied;
    if (read.bytes_not_stored == 0) reads.pop_back();
  }
  return origin;
}

}  // namespace

void on_unwritten_read(Thread& thread, Region& region, const Access& read, Address last_plain) {
  const Record now = thread.record(read);
  // A buffer that holds nothing at all has no padding.
  const bool may_be_padding = thread.block->shadow_of(region).has_writes();
  if (!may_be_padding || !region.is_poisoned || is_atomic(read.use)) {
    report_unwritten(region, read, now);
    return;
  }
  if (!std::exchange(thread.carries_poison, true) && (last_plain & write_mark) != 0)
    look_back_at_store(thread, last_plain & ~write_mark, read.bytes);

  std::vector<CarriedPoison::Read>& reads = poison_of(thread).reads;
  const auto same = std::ranges::find(reads, now.path(), &CarriedPoison::Read::path);
  CarriedPoison::Read entry{now.path(), read, &region, read.bytes};
  if (same != reads.end()) {
    entry.bytes_not_stored += same->bytes_not_stored;
    reads.erase(same);
  }
  reads.push_back(entry);
}

void follow_poison(Thread& thread, Region* region, const Access& access) {
  CarriedPoison& carried = poison_of(thread);
  if (writes(access.use) || access.overlaps(carried.store)) settle_store(thread);
  if (!stores(access.use)) return;
  carried.store = access;
  carried.store_region = region;
}

void settle_store(Thread& thread) {
  CarriedPoison& carried = poison_of(thread);
  const Access store = std::exchange(carried.store, {});
  Region* const region = carried.store_region;
  const std::size_t step = std::min(store.bytes, word_bytes);
  for (Address at = store.address; step != 0 && at + step <= store.address + store.bytes; at += step) {
    if (!holds_only_poison(at, at + step)) continue;
    if (region == nullptr) {
      if (!carried.reads.empty()) carried.reads.back().went_to_a_local = true;
    } else if (region->state == Region::State::live) {
      thread.block->shadow_of(*region).set_written(region->shadow_offset(at),
                                                   region->shadow_offset(at) + step, false);
      if (const Path origin = count_as_copied(carried.reads, step)) region->unwritten_from = origin;
    }
  }
}

void report_unwritten_reads(Thread& thread) {
  settle_store(thread);
  for (const CarriedPoison::Read& read : std::exchange(poison_of(thread).reads, {})) {
    report_unwritten(*read.region, read.access, thread.record(read.path, read.access.use),
                     read.went_to_a_local ? Severity::warning : Severity::error);
  }
}

}  // namespace isogrid::check
