#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "isogrid/chain/cpu_strip.hpp"
#include "isogrid/executors/instruction_set.hpp"
#include "isogrid/steps/sources/yuv.hpp"
#include "isogrid/steps/stencils/sobel_definition.hpp"

// The hand-written SIMD routines, compiled once for each instruction set. None reads or writes a byte of an
// image beyond those it is asked for. Those that write floats for pixels may fill up to a vector more.
namespace isogrid::detail {

/// Two to four channels of one, two or four bytes.
struct PixelFormat {
  int channels, channel_bytes;
};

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
  int windows_per_group = 0;  ///< Of 64 bytes each; 0 if the taps lie too far apart to be permuted.
  alignas(64) std::uint32_t permutation[plane_stride];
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

/// The 2 x 2 input pixels of each pixel of a strip of a warp, padded to whole groups.
struct Cells {
  /// What is read from each of a cell's two rows.
  static constexpr int load_bytes = 8;

  alignas(64) std::int32_t offset[plane_stride];  ///< Of the upper left pixel, in bytes.
  alignas(64) float right[plane_stride], down[plane_stride];
  alignas(64) int inside[plane_stride];
};

/// The planes that a filter combines value by value.
struct Taps {
  Planes first;
  int count, channel_bytes;
};

/// The window of one pixel along a row, with the sum of its weights.
struct KeptWindow {
  int first, length;
  float total;
};

struct Simd {
  /// Highway's name for the instructions that these routines use.
  const char* (*target)();

  void (*deinterleave)(PixelFormat format, const std::byte* packed, int count, Planes planes);
  void (*interleave)(PixelFormat format, Planes planes, int count, std::byte* packed);

  /// A copy that bypasses the caches. A thread calls `finish_streaming` before others may read what it wrote.
  void (*stream)(const void* from, std::byte* to, std::size_t bytes);
  void (*finish_streaming)();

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
  /// Resamples one plane. `input` has a value after every left tap.
  void (*resample_floats)(const LinearTaps& taps, const float* input, float* plane);

  /// Blends cells of packed pixels of one to four bytes into float planes.
  void (*sample_bytes)(const Cells& cells, int count, int channels, const std::byte* image, Index pitch,
                       Planes planes);
  /// The same from packed floats to packed floats. It loads four channels of each pixel.
  void (*sample_floats)(const Cells& cells, int count, int channels, const std::byte* image, Index pitch,
                        std::byte* to);

  /// The weighted sum of tuned channels in the order of the taps, over `*divisor` unless that is null.
  void (*sum_floats)(const Taps& taps, const float* weights, const float* divisor, int count, std::byte* to);
  /// The same in 16-bit integers.
  void (*sum_words)(const Taps& taps, const std::uint16_t* weights, int count, std::byte* to);
  void (*least)(const Taps& taps, int count, std::byte* to);
  void (*largest)(const Taps& taps, int count, std::byte* to);
  /// Of nine taps, row by row.
  void (*median)(const Taps& taps, int count, std::byte* to);

  /// Floats from nine taps of 16-bit integers, each of which stands for `unit` times itself.
  using SobelOfWords = void (*)(Gradient which, const Taps& taps, float unit, int count, std::byte* to);
  SobelOfWords sobel_of_unsigned, sobel_of_signed;

  /// Divides words by `1 << shift` and rounds to even. The results have to be bytes.
  void (*round_to_bytes)(const std::byte* words, int shift, int count, std::byte* to);

  /// The weighted means of windows on packed floats, of up to four channels. The windows' weights lie in a
  /// row.
  void (*filter_across)(const std::byte* columns, int channels, std::span<const KeptWindow> windows,
                        const float* weights, std::byte* to);

  /// The pairwise sum of `strip_length` floats at any address.
  float (*sum_strip)(const std::byte* floats);
};

const Simd& simd_for(InstructionSet set);

}  // namespace isogrid::detail
