#pragma once

#include "cpu/simd/simd.hpp"

// Routines that move values and change none.
namespace isogrid::detail {

/// Units of a few bytes that lie `stride` apart, which are copied one after another, with their bytes in any
/// order.
struct ByteShuffle {
  Index stride;
  int size;   ///< Of a unit.
  int units;  ///< In one vector.
  /// For each byte of a vector's units, its place among theirs, counted from the lowest address.
  alignas(64) std::uint8_t picks[64];
};

/// The side of the squares that `transpose` takes at once.
inline constexpr int transposed_side = 16;

struct LayoutRoutines {
  /// Highway's name for the instructions that all the routines use.
  const char* (*target)();

  /// For two to four channels.
  void (*deinterleave)(PixelFormat format, const std::byte* packed, int count, Planes planes);
  void (*interleave)(PixelFormat format, Planes planes, int count, std::byte* packed);

  /// A copy that bypasses the caches. A thread calls `finish_streaming` before others may read what it wrote.
  void (*stream)(const void* from, std::byte* to, std::size_t bytes);
  void (*finish_streaming)();

  /// The bytes that one shuffle reaches; 0 if there is none.
  int shuffle_bytes;
  void (*shuffle)(const ByteShuffle& shuffle, const std::byte* first_unit, int units, std::byte* to);

  /// Copies `transposed_side` columns of `count` pixels each into rows, which have room for two pixels more.
  /// The pixels have one to four bytes, and `count` is at least the side.
  void (*transpose)(int pixel_bytes, MemoryRows from, int count, MemoryRows to);
};

const LayoutRoutines& layout_routines(InstructionSet set);

}  // namespace isogrid::detail
