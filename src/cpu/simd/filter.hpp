#pragma once

#include "cpu/simd/simd.hpp"
#include "isogrid/steps/stencils/sobel_definition.hpp"

// Linear filters, which combine planes value by value.
namespace isogrid::detail {

struct FilterRoutines {
  /// The weighted sum of tuned channels, in the order of the taps.
  void (*sum_floats)(const Taps& taps, const float* weights, int count, Destination to);
  /// The same down a column, to floats, for two rows.
  void (*sum_two_rows)(const Taps& taps, const float* weights, int count, std::byte* upper, std::byte* lower);
  /// The same for floats that lie `step` values apart, up to four.
  void (*sum_along)(const Taps& taps, int step, const float* weights, int count, Destination to);
  /// The same in 16-bit integers. With a `shift`, they are divided by `1 << shift` and rounded to bytes.
  void (*sum_words)(const Taps& taps, const std::uint16_t* weights, int shift, int count, std::byte* to);

  // The three routines of a box filter, on unsigned integers.

  /// The sum of the taps, in integers of `sum_bytes`: their own size, or twice that.
  void (*add)(const Taps& taps, int sum_bytes, int count, std::byte* to);
  /// Gives `totals` plus the last tap, and leaves that less the first tap in `next_totals`. Both are twice as
  /// wide as the taps.
  void (*slide)(const Taps& taps, const std::byte* totals, std::byte* next_totals, int count, std::byte* to);
  /// `scale` times the sum of taps of 16 or 32 bits.
  void (*mean)(const Taps& taps, float scale, int count, Destination to);

  /// Floats from nine taps, row by row. Those of 16 bits each stand for `unit` times itself.
  void (*sobel)(Gradient which, const Taps& taps, bool is_signed, float unit, int count, std::byte* to);
};

const FilterRoutines& filter_routines(InstructionSet set);

}  // namespace isogrid::detail
