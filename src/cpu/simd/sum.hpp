#pragma once

#include "cpu/simd/simd.hpp"

// The leaves of the commonest reductions.
namespace isogrid::detail {

/// Sums of the unsigned integers of packed pixels, of which place i holds only channel i % channels.
struct LaneSums {
  static constexpr int period = 3 * widest_vector;
  /// The values that may be added in all, however few of the places they go to.
  static constexpr int capacity = 1 << 16;

  /// A square is added in two halves of 16 bits.
  alignas(64) std::uint32_t sums[period], low_squares[period], high_squares[period];
};

struct SumRoutines {
  /// See `shortest_subtree`.
  float (*sum)(const std::byte* floats, int count, int prefetch_lead);
  MeanAndSquares (*spread)(const std::byte* floats, int count);

  /// For bytes or 16-bit integers.
  void (*add_moments)(const std::byte* values, int channel_bytes, int count, LaneSums& sums);

  /// The running sums of integers of 4 or 8 bytes, after `before`. Returns their total with that. It may work
  /// in place.
  std::uint64_t (*scan)(const std::byte* values, int channel_bytes, int count, std::uint64_t before,
                        bool inclusive, std::byte* sums);
};

/// How many bytes ahead a sum should ask for each cache line, on this processor's model.
int prefetch_lead_of_sums();

const SumRoutines& sum_routines(InstructionSet set);

}  // namespace isogrid::detail
