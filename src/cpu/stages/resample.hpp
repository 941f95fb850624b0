#pragma once

#include <span>

#include "cpu/stages/stage.hpp"
#include "isogrid/core/function_ref.hpp"
#include "isogrid/steps/geometry/axis_scale.hpp"

// Resampling along one axis. Two of these stages make a resize.
namespace isogrid::detail {

/// Gets the weights of adjacent positions from `first` on, which may lie beyond the ends of the input.
using TakeWeights = FunctionRef<void(int first, std::span<const float> weights)>;

struct Resampler {
  /// Hands over the window of an output pixel, in parts of `taps_in_float_sum`.
  void (*weigh)(InstructionSet set, const AxisScale& scale, int index, TakeWeights take);
  /// The window has two taps, and its first weight is that of `lerp`.
  bool blends = false;
};

/// Gives floats. `make` gives the input, in any tuned channels.
StagePtr resampled_across(const std::function<StagePtr()>& make, Resampler resampler, int cols,
                          InstructionSet set);

/// Gives the tuned channels of that size.
StagePtr resampled_down(StagePtr input, Resampler resampler, int rows, int channel_bytes, InstructionSet set);

}  // namespace isogrid::detail
