#pragma once

#include "cpu/simd/simd.hpp"

#include <algorithm>
#include <span>
#include <vector>

// Resampling of packed pixels along a row, and its simplest cases in both directions.
namespace isogrid::detail {

/// The windows of some adjacent output pixels along a row. Floats weigh floats. Ints are Pillow's weights,
/// and go from bytes to bytes.
template <class Weight>
struct RowWindows {
  struct Window {
    int first, length;  ///< In input pixels, from the first of the first window.
  };

  int channels = 1;
  /// Each window has two taps and one weight, for `lerp`.
  bool blends = false;
  int longest = 0;
  std::vector<Window> windows;
  std::vector<Weight> weights;  ///< `longest` places for each window.

  // Where the taps of a vector of values lie close enough for permutes, `prepare` turns the above into these.
  int vectors_spanned = 0, shortest = 0;
  std::vector<int> starts;  ///< For each vector, the lowest of its first taps.
  /// For each vector: its first taps from there, their lengths unless all are the same, and their weights.
  std::vector<std::uint32_t> table;

  /// From those of all the windows in a row.
  void set_weights(std::span<const Weight> all) {
    longest = std::ranges::max(windows, {}, &Window::length).length;
    weights.resize(windows.size() * longest);
    for (std::size_t i = 0; i < windows.size(); all = all.subspan(windows[i++].length))
      std::ranges::copy(all.first(windows[i].length), &weights[i * longest]);
  }
};

template <class Weight>
struct RowRoutines {
  void (*prepare)(RowWindows<Weight>& windows);
  /// It may read two vectors past the last tap, and fill a vector more.
  void (*across)(const RowWindows<Weight>& windows, const std::byte* from, std::byte* to);
};

struct ResampleRoutines {
  RowRoutines<float> floats;
  RowRoutines<int> bytes;

  /// Pillow's pass down the columns.
  void (*sum_bytes)(const Taps& rows, const int* weights, int count, std::byte* to);

  /// `lerp` between two rows of floats.
  void (*blend)(const std::byte* upper, const std::byte* lower, float weight, int count, Destination to);

  /// The means of 2 x 2 values, in their own type. Those that belong together lie side by side. Floats are
  /// summed as under `area`, or else blended as under `linear`.
  void (*halve)(const Taps& rows, bool blends, int count, std::byte* to);
};

const ResampleRoutines& resample_routines(InstructionSet set);

}  // namespace isogrid::detail
