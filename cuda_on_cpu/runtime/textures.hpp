#pragma once

#include "runtime/arrays.hpp"

namespace isogrid::cc::runtime {

/// A texture object, or a surface object, which has no sampling.
struct Texture {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  cudaArray texels;
};

/// Null unless the object exists. Kernels may ask, since no call of the runtime runs beside one.
const Texture* find_texture(cudaTextureObject_t handle);

void reset_textures();

}  // namespace isogrid::cc::runtime
