#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid::detail {

/// The two input pixels that an output pixel blends. Past the last pixel's centre, both are that one.
struct LinearTap {
  int first, second;
  float weight;  ///< Of `second`.
};

/// The same blend as two adjacent pixels, for one load to fetch. Past the last pixel's centre the weight
/// is 1.
struct AdjacentTap {
  int first;
  float weight;
};

/// For a position in 2^-32 pixels.
ISOGRID_HD ISOGRID_INLINE int whole_of(std::int64_t position) { return static_cast<int>(position >> 32); }

/// Maps the pixel centres of one axis of a resize onto its input. It works in fixed point with 32 bits of
/// fraction, which is exact for whole ratios and the same on every processor; a float would be off by 1/2000
/// of a pixel at 8K.
class AxisScale {
 public:
  /// The part that is the same for all items, and takes a division.
  struct Output {
    std::uint64_t reciprocal;  ///< 2^63 / length, rounded up.

    ISOGRID_HD explicit Output(int length)
        : reciprocal{length > 0 ? ((std::uint64_t{1} << 63) - 1) / length + 1 : 0} {}
  };

  ISOGRID_HD ISOGRID_INLINE AxisScale(int input_length, Output output) : last_{input_length - 1} {
    const auto length = static_cast<std::uint32_t>(input_length);
    half_step_ = length * (output.reciprocal >> 32) + (length * (output.reciprocal & 0xffffffff) >> 32);
  }

  /// The output pixel's centre, in 2^-32 pixels from the input's edge.
  ISOGRID_HD ISOGRID_INLINE std::int64_t centre(int index) const {
    return static_cast<std::int64_t>((2 * static_cast<std::uint32_t>(index) + 1) * half_step_);
  }

  ISOGRID_HD ISOGRID_INLINE int last() const { return last_; }
  ISOGRID_HD ISOGRID_INLINE int clamped(int position) const { return clamp(position, 0, last_); }
  /// Half of an output pixel: in 2^-32 input pixels, and in whole ones.
  ISOGRID_HD ISOGRID_INLINE std::int64_t half_step() const { return static_cast<std::int64_t>(half_step_); }
  ISOGRID_HD ISOGRID_INLINE float reach() const { return static_cast<float>(half_step()) * 0x1p-32f; }

  /// Exactly floor(halves / 2 * input length / output length). Fixed point alone can fall just short of a
  /// whole number.
  ISOGRID_HD ISOGRID_INLINE int pixel_under(std::int64_t halves, int output_length) const {
    const auto pixel = static_cast<int>(halves * half_step() >> 32);
    return pixel + ((std::int64_t{pixel} + 1) * 2 * output_length <= halves * (last_ + 1) ? 1 : 0);
  }

  ISOGRID_HD ISOGRID_INLINE LinearTap linear(int index) const {
    const AdjacentTap tap = adjacent_up_to(last_, index);
    return {tap.first, min(tap.first + 1, last_), tap.first < last_ ? tap.weight : 0.0f};
  }

  /// For an input of two pixels or more.
  ISOGRID_HD ISOGRID_INLINE AdjacentTap adjacent(int index) const { return adjacent_up_to(last_ - 1, index); }

 private:
  ISOGRID_HD ISOGRID_INLINE AdjacentTap adjacent_up_to(int highest, int index) const {
    const std::int64_t position = centre(index) - (std::int64_t{1} << 31);
    const int first = clamp(static_cast<int>(position >> 32), 0, highest);
    // 24 bits of fraction, which a float holds exactly.
    const auto past_first = static_cast<int>(static_cast<std::uint32_t>(position >> 8) -
                                             (static_cast<std::uint32_t>(first) << 24));
    return {first, clamp_to_unit(static_cast<float>(past_first) * 0x1p-24f)};
  }

  std::uint64_t half_step_;
  int last_;
};

}  // namespace isogrid::detail
