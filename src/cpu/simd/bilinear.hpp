#pragma once

#include "cpu/simd/simd.hpp"
#include "isogrid/steps/sources/yuv.hpp"

// The pass along the rows of a bilinear resize, into planes of floats. Each may fill up to a vector more.
namespace isogrid::detail {

/// The horizontal taps of a strip of a bilinear resize.
struct LinearTaps {
  /// The pixels that one byte permute serves.
  static constexpr int group = 16;

  int count = 0;
  /// The input columns that the taps touch, from the first tap's on.
  int span = 0;
  /// The left tap of each pixel, in columns from the first pixel's. The right tap is the next column, if in
  /// the span.
  alignas(64) std::int32_t column[plane_stride];
  alignas(64) float weight[plane_stride];

  // Filled in by `prepare_bytes`.
  alignas(64) std::int32_t offset[plane_stride];  ///< `column` in bytes.
  int windows_per_group = 0;  ///< The loads that hold the taps of some pixels; 0 if they lie too far apart.
  alignas(64) std::uint32_t permutation[2 * plane_stride];
  std::int32_t starts[plane_stride / 2];
  struct Window {
    std::uint64_t masks[2];
    std::ptrdiff_t offset;
  } windows[strip_length / group];
};

/// The spans of one row of a frame, and of one that is soon to be read.
struct YuvRow {
  const std::byte *luma, *later_luma, *chroma, *later_chroma;
  int first_column;
  int u;  ///< The place of U in a pair.
  const YuvToRgb& to_rgb;
};

struct BilinearRoutines {
  /// Resamples packed pixels of one to four bytes into float planes `stride` apart, after one `prepare_bytes`
  /// for these taps. Meanwhile it prefetches `later_span`.
  void (*prepare_bytes)(LinearTaps& taps, int channels);
  void (*resample_bytes)(const LinearTaps& taps, int channels, const std::byte* span,
                         const std::byte* later_span, float* planes, Index stride);
  /// The same without the blend: the left and the right tap of each pixel, in the low bytes of two planes of
  /// words.
  void (*gather_taps)(const LinearTaps& taps, int pixel_bytes, const std::byte* span,
                      const std::byte* later_span, std::uint32_t* planes);
  /// For chroma in pairs of bytes: converts the tapped pixels and blends them, in one pass. Returns false,
  /// having done nothing, unless byte permutes reach them.
  bool (*resample_yuv)(const LinearTaps& luma, const LinearTaps& chroma, const YuvRow& row, float* planes,
                       Index stride);
  /// Resamples one plane, after `prepare_bytes` for four. `input` has a value after every left tap.
  void (*resample_floats)(const LinearTaps& taps, const float* input, float* plane);

  /// The pass between two rows of one to four planes, to packed bytes. It fills no more than those.
  void (*blend_to_bytes)(Planes upper, Planes lower, float weight, int channels, int count, std::byte* to);
};

const BilinearRoutines& bilinear_routines(InstructionSet set);

}  // namespace isogrid::detail
