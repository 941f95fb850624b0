#pragma once

#include <cstdint>

#include "isogrid/core/math.hpp"

namespace isogrid::detail {

/// The two input pixels on either side of an output pixel's centre. At the last pixel both are that one.
struct LinearTap {
  int first, second;
  float weight;  ///< Of `second`; 0 where both are the same.
};

/// Maps the pixel centres of one axis of a resize onto its input. It works in fixed point with 32 bits of
/// fraction, which is exact for whole ratios and the same on every processor; a float would be off by 1/2000
/// of a pixel at 8K.
class AxisScale {
 public:
  /// The part that is the same for all items, and takes a division.
  struct Output {
    std::uint64_t reciprocal;  ///< 2^63 / length, rounded up.

    explicit Output(int length) : reciprocal{length > 0 ? ((std::uint64_t{1} << 63) - 1) / length + 1 : 0} {}
  };

  ISOGRID_HD ISOGRID_INLINE AxisScale(int input_length, Output output) : last_{input_length - 1} {
    const auto length = static_cast<std::uint32_t>(input_length);
    half_step_ = length * (output.reciprocal >> 32) + (length * (output.reciprocal & 0xffffffff) >> 32);
  }

  /// The output pixel's centre, in 2^-32 pixels from the input's edge.
  ISOGRID_HD ISOGRID_INLINE std::int64_t centre(int index) const {
    return static_cast<std::int64_t>((2 * static_cast<std::uint32_t>(index) + 1) * half_step_);
  }

  ISOGRID_HD ISOGRID_INLINE LinearTap linear(int index) const {
    const std::int64_t position = centre(index) - (std::int64_t{1} << 31);
    const auto whole = static_cast<int>(position >> 32);
    const int first = max(whole, 0), second = min(whole + 1, last_);
    const auto fraction = static_cast<int>(static_cast<std::uint32_t>(position) >> 8);
    return {first, second, first == second ? 0.0f : static_cast<float>(fraction) * 0x1p-24f};
  }

 private:
  std::uint64_t half_step_;
  int last_;
};

}  // namespace isogrid::detail
