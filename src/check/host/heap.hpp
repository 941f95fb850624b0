#pragma once

// The blocks that checked code has taken from the host's heap, so that a copy can be held to their ends and
// their lives.

#include <cstddef>
#include <optional>

#include "check/modules.hpp"

namespace isogrid::check {

struct HeapBlock {
  Address begin;
  std::size_t bytes;
  bool is_freed;
};

// Any thread may call these, with or without the checker's lock. 0 is no block.
void note_heap_block(Address begin, std::size_t bytes);
void forget_heap_block(Address begin);

/// In place of `free`. The latest blocks are held back for a while, so that nothing else gets their
/// addresses.
void free_heap_block(Address begin);

std::optional<HeapBlock> heap_block_at(Address address);

}  // namespace isogrid::check
