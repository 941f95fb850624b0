#pragma once

#include "cpu/simd/simd.hpp"
#include "isogrid/steps/sinks/nv12_definition.hpp"

// Between YUV of 8 bits and packed RGB bytes.
namespace isogrid::detail {

/// Samples from an even column on.
struct YuvSamples {
  const std::byte *luma, *u, *v;
  int chroma_step;  ///< In bytes: 1, 2, or 4 with luma between.
};

/// The fewest pixels that the routines take. Their number is even.
inline constexpr int fewest_yuv_pixels = 2 * widest_vector;

struct YuvRoutines {
  void (*decode)(const YuvToRgb& to_rgb, const YuvSamples& samples, int count, std::byte* to);
  /// Two rows of pixels, to theirs of luma and one of chroma pairs.
  void (*encode)(const RgbToYuv& to_yuv, Planes pixels, int count, Planes luma, std::byte* chroma);
};

const YuvRoutines& yuv_routines(InstructionSet set);

}  // namespace isogrid::detail
