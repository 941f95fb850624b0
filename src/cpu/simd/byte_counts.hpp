#pragma once

#include "cpu/simd/simd.hpp"

// A histogram of bytes with no increment for each byte. The bytes are dealt into four queues by their top
// two bits. The other six then pick one bit of a word, and carry-save adders count the words' bits by place.
namespace isogrid::detail {

/// How often each byte has occurred, in parts that are yet to be added up. It starts as zeros.
struct ByteCounts {
  static constexpr int longest = 4096, queues = 4, bins_in_queue = 256 / queues;
  /// A queue is counted in groups of 2^levels vectors, each of which takes eight bytes.
  static constexpr int levels = 6, group = 8 << levels;

  struct Queue {
    /// The binary digits of counts under 2^levels, for each bit of eight words.
    alignas(64) std::uint64_t digits[levels][8];
    /// Whole vectors are loaded and stored at its end.
    std::uint8_t waiting[group + longest + 64];
    int length;
  };

  Queue queue[queues];
  std::uint32_t totals[256];
};

struct ByteCountRoutines {
  /// For up to `ByteCounts::longest` bytes.
  void (*count)(const std::byte* values, int count, ByteCounts& counts);

  /// Moves all that has been counted into the totals.
  void (*add_up)(ByteCounts& counts);
};

/// They are null if the instruction set has nothing quicker than a plain loop.
const ByteCountRoutines& byte_count_routines(InstructionSet set);

}  // namespace isogrid::detail
