#include "check/host/heap.hpp"

#include <pthread.h>

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "check/host/layout.hpp"

namespace isogrid::check {
namespace {

struct Entry {
  std::size_t bytes;
  std::size_t header;
};

struct Heap {
  std::mutex mutex;
  std::map<Address, Entry> blocks;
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
template <class Use>
void with_blocks(const Use& use) {
  thread_local bool is_busy = false;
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

std::optional<HeapBlock> heap_block_at(Address address) {
  std::optional<HeapBlock> found;
  with_blocks([&](const auto& blocks) {
    const auto next = blocks.upper_bound(address);
    if (next == blocks.begin()) return;
    const auto& [begin, entry] = *std::prev(next);
    if (address - begin <= entry.bytes && is_mapped(begin) && header_of(begin) == entry.header)
      found = {begin, entry.bytes};
  });
  return found;
}

}  // namespace isogrid::check
