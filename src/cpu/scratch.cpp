#include "isogrid/patterns/cpu/scratch.hpp"

#include <utility>

#include "memory/host_memory.hpp"

namespace isogrid::detail {

namespace {

/// Lies just before a block's bytes.
struct alignas(64) Header {
  std::size_t bytes;
  Header* next_free;
};

/// Blocks come and go as on a stack, so each depth of nesting meets its own block again.
class FreeBlocks {
 public:
  Header* take() { return top_ != nullptr ? std::exchange(top_, top_->next_free) : nullptr; }

  /// The destructor of a static object may still launch after the thread's own objects have gone.
  void give_back(Header* block) {
    thread_local const Closer closer{*this};
    if (closed_) {
      release_host(block);
    } else {
      block->next_free = std::exchange(top_, block);
    }
  }

 private:
  struct Closer {
    FreeBlocks& blocks;

    ~Closer() {
      blocks.closed_ = true;
      while (Header* const block = blocks.take()) release_host(block);
    }
  };

  Header* top_ = nullptr;
  bool closed_ = false;
};

thread_local constinit FreeBlocks free_blocks;

Header* block_of(std::size_t bytes) {
  Header* const kept = free_blocks.take();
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
