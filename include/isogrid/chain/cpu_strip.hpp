#pragma once

#include <cstddef>

#include "isogrid/core/integers.hpp"
#include "isogrid/executors/vectorize.hpp"
#include "isogrid/memory/wide_access.hpp"

// The CPU works on strips: parts of a row, short enough to stay in L1.
namespace isogrid::detail {

/// Of the strips that reductions fold, and that SIMD routines keep their tables for.
inline constexpr int strip_length = 512;

/// SIMD code may run past the last pixel by this many. It also keeps the planes off each other's cache sets.
inline constexpr int strip_slack = 64;
inline constexpr int plane_stride = strip_length + strip_slack;

inline constexpr int cache_line = 64;

/// Inlined by force: g++ takes a function that only prefetches for one that does nothing, and drops the call.
ISOGRID_INLINE void prefetch_bytes(const std::byte* first, Index bytes) {
  for (Index offset = 0; offset < bytes; offset += cache_line) __builtin_prefetch(first + offset);
  __builtin_prefetch(first + bytes - 1);
}

/// The ways to move memory that pay on this processor's model.
struct ProcessorHabits {
  bool streams_from_loops;  ///< Stores that bypass the caches may stand between the sums of a loop.
  bool reads_ahead;         ///< A walk along a row prefetches the start of each page.
};

const ProcessorHabits& processor_habits();

/// The least number of floats that the two routines below take. They take any power of two from there up to
/// `strip_length`, at any address.
inline constexpr int shortest_subtree = 64;

float sum_subtree(InstructionSet set, const std::byte* floats, int count);

struct MeanAndSquares {
  double mean, squares;
};

/// What the fold `Spread` makes of them.
MeanAndSquares spread_subtree(InstructionSet set, const std::byte* floats, int count);

}  // namespace isogrid::detail
