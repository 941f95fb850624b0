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

/// Its start left no other record of its bytes, so any that is there now came while it was in flight.
void end_copy(Thread& thread, const CopyInFlight& copy) {
  if (copy.start.serial() != thread.block->serial || copy.region->state != Region::State::live) return;
  each_word_of(*thread.block, copy, [&](Cell& cell, unsigned bytes, Address address) {
    for (const Record& other : cell.records) {
      const bool is_own = other.use() == Use::async_copy && other.thread() == thread.rank;
      if ((other.bytes() & bytes) != 0 && other.serial() == copy.start.serial() && !is_own)
        report_race(copy.region, {address, 0, other.use()}, other, copy.start);
    }
    cell.replace(thread.record(copy.start.path(), Use::async_copy).of_bytes(bytes));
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
}

void wait_for_copies(Thread& thread, std::size_t left_in_flight) {
  std::erase_if(thread.block->copies_in_flight[thread.rank], [&](const CopyInFlight& copy) {
    const bool ends = std::cmp_greater_equal(copy.later_batches, left_in_flight);
    if (ends) end_copy(thread, copy);
    return ends;
  });
}

void end_copies(BlockState& block) {
  for (const auto& [rank, copies] : block.copies_in_flight)
    for (const CopyInFlight& copy : copies) end_copy(block.threads[rank], copy);
}

}  // namespace isogrid::check
