#pragma once

#include <cstddef>
#include <cstdint>

#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/chain/cpu_strip.hpp"
#include "isogrid/core/cast.hpp"
#include "isogrid/executors/instruction_set.hpp"

// Each file of this folder has the hand-written SIMD routines for one kind of stage, compiled once for each
// instruction set. A routine takes any address, and touches only the values that it is asked for, unless it
// says otherwise. One that is null has no form for that instruction set.
namespace isogrid::detail {

/// Where numbers matter, channels of one, two or four bytes are std::uint8_t, std::uint16_t and float.
struct PixelFormat {
  int channels, channel_bytes;
};

/// Where a routine that works in floats stores them. Narrower channels get them as from `saturate_cast`.
struct Destination {
  std::byte* first;
  int channel_bytes;
};

/// The planes that a filter combines value by value. A routine for two rows gets those of the upper one, and
/// then the last row of the lower one's.
struct Taps {
  Planes first;
  int count, channel_bytes;
};

/// The most floats in a vector.
inline constexpr int widest_vector = 16;

}  // namespace isogrid::detail
