#pragma once

#include "cpu/simd/simd.hpp"

// The blends of warps and remaps.
namespace isogrid::detail {

/// The 2 x 2 input pixels of some pixels of a warp.
struct CellRun {
  /// Their number is a multiple of this.
  static constexpr int group = widest_vector;

  MemoryRows image;
  const std::int32_t* offset;  ///< Of each upper left pixel, in bytes.
  const float *right, *down;
  int count;
};

struct GatherRoutines {
  /// For packed pixels of up to four bytes, to planes of floats. It reads eight bytes of a cell's rows.
  void (*blend_to_planes)(const CellRun& cells, PixelFormat format, Planes planes);
  /// The same from bytes to packed bytes.
  void (*blend_to_bytes)(const CellRun& cells, int channels, std::byte* to);
  /// For any packed pixels, to packed floats. It reads and writes channels four at a time.
  void (*blend_to_floats)(const CellRun& cells, PixelFormat format, std::byte* to);
  /// The same for any number of cubic samples, whose offsets are those of the first of their 4 x 4 pixels.
  void (*cubic_to_floats)(const CellRun& cells, PixelFormat format, std::byte* to);
};

const GatherRoutines& gather_routines(InstructionSet set);

}  // namespace isogrid::detail
