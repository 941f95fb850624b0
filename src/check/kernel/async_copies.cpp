#include "check/kernel/async_copies.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "check/kernel/launch_watcher.hpp"

namespace isogrid::check {
namespace {

template <class Visit>
void each_word_of(BlockState& block, const CopyInFlight& copy, const Visit& visit) {
  const std::size_t first = copy.region->shadow_offset(copy.place.address);
  block.shadow_of(*copy.region)
      .each_word(first, first + copy.place.bytes, [&](Shadow::Word word, unsigned bytes, std::size_t offset) {
        visit(word.cell, bytes, copy.place.address + (offset - first));
      });
}

/// Its start left no other record of its bytes, so any that is there now came while it was in flight. `end`
/// is the write's record from now on.
void end_copy(BlockState& block, const CopyInFlight& copy, Record end) {
  if (copy.start.serial() != block.serial || copy.region->state != Region::State::live) return;
  each_word_of(block, copy, [&](Cell& cell, unsigned bytes, Address address) {
    for (const Record& other : cell.records) {
      const bool is_own = other.use() == Use::async_copy && other.thread() == copy.start.thread();
      if ((other.bytes() & bytes) != 0 && other.serial() == copy.start.serial() && !is_own)
        report_race(copy.region, {address, 0, other.use()}, other, copy.start);
    }
    cell.replace(end.of_bytes(bytes));
  });
}

const std::byte* bytes_at(Address address) { return std::bit_cast<const std::byte*>(address); }

/// A store that a barrier orders with the start leaves no race in the shadow, so the values have to show it.
void end_reading(BlockState& block, const BulkStores::Transfer& transfer, Record end) {
  const CopyInFlight& read = transfer.copy;
  if (read.start.serial() != block.serial) return;
  each_word_of(block, read, [&](Cell& cell, unsigned bytes, Address address) {
    const auto* const writer =
        std::ranges::find_if(cell.records, [](const Record& old) { return writes(old.use()); });
    const std::byte* const before = &transfer.values[address - read.place.address];
    if (writer != cell.records.end() && std::memcmp(before, bytes_at(address), std::popcount(bytes)) != 0)
      report_race(read.region, {address, 0, writer->use()}, *writer, read.start, Race::source_in_flight);
    cell.add(
        end.of_bytes(bytes), [&](const Record& old) { return old.thread() == end.thread(); },
        [](const Record& old) { return writes(old.use()); });
  });
}

}  // namespace

void start_copy(Thread& thread, Region& region, const Access& to) {
  const CopyInFlight copy{&region, to, thread.record(to)};
  each_word_of(*thread.block, copy,
               [&](Cell& cell, unsigned bytes, Address) { cell.replace(copy.start.of_bytes(bytes)); });
  thread.block->copies_in_flight[thread.rank].push_back(copy);
}

void commit_copies(Thread& thread) {
  for (CopyInFlight& copy : thread.block->copies_in_flight[thread.rank]) ++copy.later_batches;
  for (auto& [signal, copies] : thread.block->tied_copies)
    for (CopyInFlight& copy : copies) copy.later_batches += copy.start.thread() == thread.rank ? 1 : 0;
}

void wait_for_copies(Thread& thread, std::size_t left_in_flight) {
  std::erase_if(thread.block->copies_in_flight[thread.rank], [&](const CopyInFlight& copy) {
    const bool ends = std::cmp_greater_equal(copy.later_batches, left_in_flight);
    if (ends) end_copy(*thread.block, copy, thread.record(copy.start.path(), Use::async_copy));
    return ends;
  });
  // The barrier's waiters are ordered only with a tied copy's start, so that stays its record.
  for (auto& [signal, copies] : thread.block->tied_copies) {
    std::erase_if(copies, [&](const CopyInFlight& copy) {
      const bool ends = !copy.is_bulk && copy.start.thread() == thread.rank &&
                        std::cmp_greater_equal(copy.later_batches, left_in_flight);
      if (ends) end_copy(*thread.block, copy, copy.start);
      return ends;
    });
  }
}

void tie_copies(Thread& thread, std::uint64_t signal, Address destination) {
  std::erase_if(thread.block->copies_in_flight[thread.rank], [&](const CopyInFlight& copy) {
    const bool is_meant = destination == 0 || copy.place.address == destination;
    if (is_meant) thread.block->tied_copies[signal].emplace_back(copy).is_bulk = destination != 0;
    return is_meant;
  });
}

void end_tied_copies(BlockState& block, std::uint64_t signal) {
  if (const auto tied = block.tied_copies.extract(signal))
    for (const CopyInFlight& copy : tied.mapped()) end_copy(block, copy, copy.start);
}

void start_bulk_store(Thread& thread, Address destination, const Access& from) {
  auto& [batch, reads, writes] = thread.block->bulk_stores[thread.rank];
  std::vector<CopyInFlight>& copies = thread.block->copies_in_flight[thread.rank];
  if (!copies.empty() && copies.back().place.address == destination) {
    writes.push_back({copies.back(), batch});
    copies.pop_back();
  }
  Region* const region = thread.launch->memory.region_of(thread, from);
  if (region == nullptr || region->state != Region::State::live) return;
  reads.push_back({{region, from, thread.record(from)},
                   batch,
                   {bytes_at(from.address), bytes_at(from.address + from.bytes)}});
}

void commit_bulk_stores(Thread& thread) { ++thread.block->bulk_stores[thread.rank].committed_batches; }

void wait_for_bulk_stores(Thread& thread, std::size_t left_in_flight, bool only_for_reads) {
  BulkStores& stores = thread.block->bulk_stores[thread.rank];
  const auto first_is_awaited = [&](const std::deque<BulkStores::Transfer>& transfers) {
    return !transfers.empty() && transfers.front().batch + left_in_flight < stores.committed_batches;
  };
  for (; first_is_awaited(stores.reads); stores.reads.pop_front()) {
    const BulkStores::Transfer& read = stores.reads.front();
    end_reading(*thread.block, read, thread.record(read.copy.start.path(), Use::read));
  }
  if (only_for_reads) return;
  for (; first_is_awaited(stores.writes); stores.writes.pop_front()) {
    const CopyInFlight& write = stores.writes.front().copy;
    end_copy(*thread.block, write, thread.record(write.start.path(), Use::async_copy));
  }
}

void end_copies(BlockState& block) {
  for (const auto& [rank, stores] : block.bulk_stores) {
    for (const BulkStores::Transfer& read : stores.reads) end_reading(block, read, read.copy.start);
    for (const BulkStores::Transfer& write : stores.writes) end_copy(block, write.copy, write.copy.start);
  }
  for (const auto& [rank, copies] : block.copies_in_flight)
    for (const CopyInFlight& copy : copies) end_copy(block, copy, copy.start);
  for (const auto& [signal, copies] : block.tied_copies)
    for (const CopyInFlight& copy : copies) end_copy(block, copy, copy.start);
}

}  // namespace isogrid::check
