#pragma once

#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/steps/sources/yuv_definition.hpp"

namespace isogrid::detail {

/// A YUV frame of any format, as the CPU's stages take it.
struct YuvPlanes {
  MemoryRows luma, u, v;  ///< Each starts at its own first sample.
  Index rows, cols;
  int sample_bytes;
  int luma_step, chroma_step;  ///< The bytes from one sample of a plane to the next.
  int row_shift;               ///< A row of chroma serves `1 << row_shift` rows.
  YuvToRgb to_rgb;
};

template <class Y, class Chroma, int U, int V, int RowShift>
YuvPlanes planes_of_yuv(const YuvImage<Packed<Y>, Chroma, U, V, RowShift>& image) {
  constexpr int sample_bytes = sizeof(ChannelOf<Y>);
  constexpr bool interleaved = Chroma::lineage.in_memory;
  const auto chroma = [&](int c) {
    MemoryRows rows;
    if constexpr (interleaved) {
      rows = image.chroma.memory;
      if (rows.first != nullptr) rows.first += c * sample_bytes;
    } else {
      rows = image.chroma.planes[c].memory;
    }
    return rows;
  };
  return {image.luma.memory, chroma(U),
          chroma(V),         image.rows(),
          image.cols(),      sample_bytes,
          sizeof(Y),         interleaved ? int{sizeof(typename Chroma::Value)} : sample_bytes,
          RowShift,          image.to_rgb};
}

Recipe yuv_stage(PerItem<YuvPlanes> frame);

}  // namespace isogrid::detail
