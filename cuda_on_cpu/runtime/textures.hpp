#pragma once

#include <algorithm>
#include <bit>

#include "runtime/arrays.hpp"

namespace isogrid::cc::runtime {

/// A texture object, or a surface object, which has no sampling.
struct Texture {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  cudaArray texels;

  bool filters() const {
    return sampling.filterMode == cudaFilterModeLinear && resource.resType != cudaResourceTypeLinear;
  }
};

/// A filter's weight of 1.
constexpr int unit_weight = 256;

/// A normalized coordinate is cut to 21 bits of fraction, or to as many as reach a 256th of a texel.
inline int fraction_bits(std::size_t size) {
  return std::max(21, static_cast<int>(std::bit_width(size - 1)) + 8);
}

/// Null unless the object exists. Kernels may ask, since no call of the runtime runs beside one.
const Texture* find_texture(cudaTextureObject_t handle);

void reset_textures();

}  // namespace isogrid::cc::runtime
