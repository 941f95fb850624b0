#include "check/host/heap.hpp"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "check/host/layout.hpp"

namespace isogrid::check {
namespace {

constexpr std::size_t most_blocks_held_back = 256, most_bytes_held_back = std::size_t{64} << 20U;

struct Entry {
  std::size_t bytes;
  std::size_t header;
  bool is_freed = false;
};

struct Heap {
  std::mutex mutex;
  std::map<Address, Entry> blocks;
  std::deque<HeapBlock> held_back;  ///< The oldest comes first.
  std::size_t bytes_held_back = 0;
};

Heap& heap() {
  static auto* const one = [] {
    const auto unlock = [] { heap().mutex.unlock(); };
    pthread_atfork([] { heap().mutex.lock(); }, unlock, unlock);
    return new Heap;
  }();
  return *one;
}

/// The map's own nodes may come from the program's `operator new`, and so lead back here.
thread_local bool is_busy = false;

template <class Use>
void with_blocks(const Use& use) {
  if (std::exchange(is_busy, true)) return;
  {
    const std::scoped_lock lock{heap().mutex};
    use(heap().blocks);
  }
  is_busy = false;
}

/// Code that is not checked may free a block unseen, and get its place again. The C library keeps a block's
/// size in the word before it, so that word then tells that the entry is stale.
std::size_t header_of(Address block) {
  constexpr std::size_t smallest_page = 4096, flags = 7;
  std::size_t word = 0;
  if (block % smallest_page >= sizeof word) std::memcpy(&word, memory_at(block - sizeof word), sizeof word);
  return word & ~flags;
}

void let_go(const std::deque<HeapBlock>::iterator& block) {
  heap().blocks.erase(block->begin);
  heap().bytes_held_back -= block->bytes;
  std::free(memory_at(block->begin));
  heap().held_back.erase(block);
}

/// Returns false if the caller must free the block. A second free is left to the C library to find.
bool hold_back(Address begin) {
  auto& [mutex, blocks, held_back, bytes_held_back] = heap();
  const auto found = blocks.find(begin);
  if (found == blocks.end()) return false;
  Entry& entry = found->second;
  if (entry.is_freed) {
    let_go(std::ranges::find(held_back, begin, &HeapBlock::begin));
    return false;
  }
  if (entry.header != header_of(begin) || entry.bytes > most_bytes_held_back) {
    blocks.erase(found);
    return false;
  }
  entry.is_freed = true;
  held_back.push_back({begin, entry.bytes, true});
  bytes_held_back += entry.bytes;
  while (held_back.size() > most_blocks_held_back || bytes_held_back > most_bytes_held_back)
    let_go(held_back.begin());
  return true;
}

}  // namespace

void note_heap_block(Address begin, std::size_t bytes) {
  if (begin == 0) return;
  with_blocks([&](auto& blocks) {
    blocks.erase(blocks.lower_bound(begin), blocks.lower_bound(begin + bytes));
    blocks[begin] = {bytes, header_of(begin)};
  });
}

void forget_heap_block(Address begin) {
  if (begin != 0) with_blocks([&](auto& blocks) { blocks.erase(begin); });
}

void free_heap_block(Address begin) {
  bool is_held_back = false;
  if (begin != 0) with_blocks([&](const auto&) { is_held_back = hold_back(begin); });
  if (!is_held_back) std::free(memory_at(begin));
}

std::optional<HeapBlock> heap_block_at(Address address) {
  std::optional<HeapBlock> found;
  with_blocks([&](const auto& blocks) {
    const auto next = blocks.upper_bound(address);
    if (next == blocks.begin()) return;
    const auto& [begin, entry] = *std::prev(next);
    if (address - begin <= entry.bytes && is_mapped(begin) && header_of(begin) == entry.header)
      found = {begin, entry.bytes, entry.is_freed};
  });
  return found;
}

}  // namespace isogrid::check
