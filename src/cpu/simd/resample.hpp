#pragma once

#include "cpu/simd/simd.hpp"

#include <vector>

// Resampling of packed floats along a row, and its simplest case in both directions.
namespace isogrid::detail {

/// The windows of some adjacent output pixels along a row.
struct RowWindows {
  struct Window {
    int first, length;  ///< In input pixels, from the first of the first window.
  };

  int channels = 1;
  /// Each window has two taps and one weight, for `lerp`.
  bool blends = false;
  int longest = 0;
  std::vector<Window> windows;
  std::vector<float> weights;  ///< `longest` places for each window.

  // Where the taps of a vector of values lie close enough for permutes, `prepare` turns the above into these.
  int vectors_spanned = 0, shortest = 0;
  std::vector<int> starts;  ///< For each vector, the lowest of its first taps.
  /// For each vector: its first taps from there, their lengths unless all are the same, and their weights.
  std::vector<std::uint32_t> table;
};

struct ResampleRoutines {
  void (*prepare)(RowWindows& windows);
  /// It may read two vectors past the last tap, and fill a vector more.
  void (*across)(const RowWindows& windows, const std::byte* floats, std::byte* to);

  /// `lerp` between two rows of floats.
  void (*blend)(const std::byte* upper, const std::byte* lower, float weight, int count, Destination to);

  /// The means of 2 x 2 values, in their own type. Those that belong together lie side by side. Floats are
  /// summed as under `area`, or else blended as under `linear`.
  void (*halve)(const Taps& rows, bool blends, int count, std::byte* to);
};

const ResampleRoutines& resample_routines(InstructionSet set);

}  // namespace isogrid::detail
