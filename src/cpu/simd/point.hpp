#pragma once

#include "cpu/simd/simd.hpp"

// The built-in point operations that have stages of their own.
namespace isogrid::detail {

/// The 256 entries of a table, with a plane for each of their bytes.
struct BytePlanes {
  alignas(64) std::uint8_t planes[4][256];
};

struct PointRoutines {
  /// `saturate_cast` between tuned channels.
  void (*cast)(const std::byte* from, int channel_bytes, int count, Destination to);
  /// The same from 16-bit integers, each of which stands for `unit` times itself.
  void (*scale_words)(const std::byte* from, bool is_signed, float unit, int count, Destination to);

  /// For three or four channels.
  void (*gray)(PixelFormat format, const std::byte* packed, int count, std::byte* to);

  /// Replaces the first bytes by their entries, and returns how many: all but a few, or none if it has no
  /// quick way for entries of that size. It may work in place.
  int (*look_up)(const BytePlanes& table, int entry_bytes, const std::byte* from, int count, std::byte* to);
};

const PointRoutines& point_routines(InstructionSet set);

}  // namespace isogrid::detail
