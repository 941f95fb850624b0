#pragma once

#include <cstddef>

#include "runtime/calls.hpp"

/// Texels in row-major order. A texture over linear memory describes that memory in the same way.
struct cudaArray {
  std::byte* data;
  cudaChannelFormatDesc format;
  cudaExtent extent;  ///< A missing dimension is 0. The depth counts layers and faces too.
  unsigned flags;
  std::size_t pitch;

  std::size_t texel_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  std::size_t rows() const { return extent.height > 0 ? extent.height : 1; }
  std::size_t slices() const { return extent.depth > 0 ? extent.depth : 1; }
  /// The bytes from the first texel to the end of the last.
  std::size_t span() const { return (slices() * rows() - 1) * pitch + extent.width * texel_bytes(); }

  std::byte* address(std::size_t x_bytes, std::size_t y, std::size_t z) const {
    return data + (z * rows() + y) * pitch + x_bytes;
  }
};

namespace isogrid::cc::runtime {

const cudaArray& array_at(cudaArray_const_t handle);

/// Refuses all but 1, 2 or 4 equal channels of a size that their kind has.
void require_valid(const cudaChannelFormatDesc& format);

void reset_arrays();

}  // namespace isogrid::cc::runtime
