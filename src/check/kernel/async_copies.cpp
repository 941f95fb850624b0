#include "check/kernel/async_copies.hpp"

#include <utility>

namespace isogrid::check {
namespace {

template <class Visit>
void each_word_of(BlockState& block, const CopyInFlight& copy, const Visit& visit) {
  const std::size_t first = copy.region->shadow_offset(copy.to.address);
  block.shadow_of(*copy.region)
      .each_word(first, first + copy.to.bytes, [&](Shadow::Word word, unsigned bytes, std::size_t offset) {
        visit(word.cell, bytes, copy.to.address + (offset - first));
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
    const bool is_meant = destination == 0 || copy.to.address == destination;
    if (is_meant) thread.block->tied_copies[signal].emplace_back(copy).is_bulk = destination != 0;
    return is_meant;
  });
}

void end_tied_copies(BlockState& block, std::uint64_t signal) {
  if (const auto tied = block.tied_copies.extract(signal))
    for (const CopyInFlight& copy : tied.mapped()) end_copy(block, copy, copy.start);
}

void end_copies(BlockState& block) {
  for (const auto& [rank, copies] : block.copies_in_flight)
    for (const CopyInFlight& copy : copies) end_copy(block, copy, copy.start);
  for (const auto& [signal, copies] : block.tied_copies)
    for (const CopyInFlight& copy : copies) end_copy(block, copy, copy.start);
}

}  // namespace isogrid::check
