#include "isogrid/patterns/cpu/scratch.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "memory/host_memory.hpp"

namespace isogrid::detail {

namespace {

/// Lies just before a block's bytes.
struct alignas(64) Header {
  std::size_t bytes;
  Header* next_free;
};

/// A list for each power of two. Of the large blocks, which hold stored steps, only the latest is kept.
class FreeBlocks {
 public:
  static constexpr int lists = 23;

  static int list_for(std::size_t bytes) { return std::min(64 - std::countl_zero(bytes), lists - 1); }

  Header* take(int list) {
    return tops_[list] != nullptr ? std::exchange(tops_[list], tops_[list]->next_free) : nullptr;
  }

  /// The destructor of a static object may still launch after the thread's own objects have gone.
  void give_back(Header* block) {
    thread_local const Closer closer{*this};
    const int list = list_for(block->bytes);
    if (closed_ || (list == lists - 1 && tops_[list] != nullptr)) {
      release_host(block);
    } else {
      block->next_free = std::exchange(tops_[list], block);
    }
  }

 private:
  struct Closer {
    FreeBlocks& blocks;

    ~Closer() {
      blocks.closed_ = true;
      for (int list = 0; list < lists; ++list)
        while (Header* const block = blocks.take(list)) release_host(block);
    }
  };

  Header* tops_[lists] = {};
  bool closed_ = false;
};

thread_local constinit FreeBlocks free_blocks;

Header* block_of(std::size_t bytes) {
  Header* const kept = free_blocks.take(FreeBlocks::list_for(bytes));
#ifdef __SANITIZE_ADDRESS__
  // A block with room to spare would hide an access past the end of what was asked for.
  if (kept != nullptr && kept->bytes == bytes) return kept;
#else
  if (kept != nullptr && kept->bytes >= bytes) return kept;
#endif
  if (kept != nullptr) release_host(kept);
  return new (allocate_host(sizeof(Header) + bytes)) Header{bytes, nullptr};
}

}  // namespace

ScratchBlock::ScratchBlock(std::size_t bytes) : data_{block_of(bytes) + 1} {}

ScratchBlock::~ScratchBlock() { free_blocks.give_back(static_cast<Header*>(data_) - 1); }

}  // namespace isogrid::detail
