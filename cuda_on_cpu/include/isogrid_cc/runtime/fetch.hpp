#pragma once

// What kernels do with textures and surfaces.

#include "../language/thread.hpp"
#include "channels.hpp"
#include "textures.h"

namespace isogrid {
namespace cc {

/// A texel as the texture unit hands it over: four words, each a float or an integer.
struct Sample {
  unsigned words[4];
};

// The compiler turns these two into one call for a whole gang, so their coordinates are plain scalars.
Sample sample_at(cudaTextureObject_t handle, float x, float y, float z, int layer, Site site) noexcept
    ISOGRID_CC_PRIMITIVE(sample_at);
Sample sample_index(cudaTextureObject_t handle, int index, Site site) noexcept
    ISOGRID_CC_PRIMITIVE(sample_index);

Sample sample_cube(cudaTextureObject_t handle, float x, float y, float z, int layer, Site site) noexcept;
/// One channel of the four texels that linear filtering would blend.
Sample sample_corners(cudaTextureObject_t handle, float x, float y, int channel, Site site) noexcept;

/// Null if the access is to be dropped. `x` counts bytes, and `z` may be a layer.
void* surface_address(cudaSurfaceObject_t surface, int x, int y, int z, int bytes,
                      cudaSurfaceBoundaryMode mode, Site site) noexcept;

template <class Texel>
ISOGRID_INLINE Texel as_texel(const Sample& sample) {
  using Of = Channels<Texel>;
  using Channel = typename Of::Channel;
  static_assert(Of::count > 0,
                "a texture gives 1, 2 or 4 channels of float, or of integers of up to 32 bits");
  Texel texel;
  for (int i = 0; i < Of::count; ++i)
    reinterpret_cast<Channel*>(&texel)[i] = Of::kind == cudaChannelFormatKindFloat
                                                ? reinterpret_cast<const Channel&>(sample.words[i])
                                                : static_cast<Channel>(sample.words[i]);
  return texel;
}

}  // namespace cc
}  // namespace isogrid

#define ISOGRID_CC_LIST(...) __VA_ARGS__
#define ISOGRID_CC_HERE isogrid::cc::Site site = isogrid::cc::Site::here()

// Each fetch either returns its texel, or stores it through a first argument.
#define ISOGRID_CC_FETCH(name, parameters, sampler, ...)                                            \
  template <class T>                                                                                \
  ISOGRID_INLINE T name(cudaTextureObject_t texture, ISOGRID_CC_LIST parameters, ISOGRID_CC_HERE) { \
    return isogrid::cc::as_texel<T>(isogrid::cc::sampler(texture, __VA_ARGS__, site));              \
  }                                                                                                 \
  template <class T>                                                                                \
  ISOGRID_INLINE void name(T* out, cudaTextureObject_t texture, ISOGRID_CC_LIST parameters,         \
                           ISOGRID_CC_HERE) {                                                       \
    *out = isogrid::cc::as_texel<T>(isogrid::cc::sampler(texture, __VA_ARGS__, site));              \
  }

ISOGRID_CC_FETCH(tex1Dfetch, (int x), sample_index, x)
ISOGRID_CC_FETCH(tex1D, (float x), sample_at, x, 0, 0, 0)
ISOGRID_CC_FETCH(tex2D, (float x, float y), sample_at, x, y, 0, 0)
ISOGRID_CC_FETCH(tex3D, (float x, float y, float z), sample_at, x, y, z, 0)
ISOGRID_CC_FETCH(tex1DLayered, (float x, int layer), sample_at, x, 0, 0, layer)
ISOGRID_CC_FETCH(tex2DLayered, (float x, float y, int layer), sample_at, x, y, 0, layer)
ISOGRID_CC_FETCH(texCubemap, (float x, float y, float z), sample_cube, x, y, z, 0)
ISOGRID_CC_FETCH(texCubemapLayered, (float x, float y, float z, int layer), sample_cube, x, y, z, layer)
ISOGRID_CC_FETCH(tex2Dgather, (float x, float y, int channel = 0), sample_corners, x, y, channel)

#define ISOGRID_CC_REFUSED_FETCH(name)    \
  template <class T = void, class... Any> \
  ISOGRID_CC_UNSUPPORTED("mipmaps")       \
  T name(Any...);
#define ISOGRID_CC_BY_LEVEL(name) ISOGRID_CC_REFUSED_FETCH(name##Lod) ISOGRID_CC_REFUSED_FETCH(name##Grad)

ISOGRID_CC_BY_LEVEL(tex1D)
ISOGRID_CC_BY_LEVEL(tex2D)
ISOGRID_CC_BY_LEVEL(tex3D)
ISOGRID_CC_BY_LEVEL(tex1DLayered)
ISOGRID_CC_BY_LEVEL(tex2DLayered)
ISOGRID_CC_BY_LEVEL(texCubemap)
ISOGRID_CC_BY_LEVEL(texCubemapLayered)

#undef ISOGRID_CC_BY_LEVEL
#undef ISOGRID_CC_REFUSED_FETCH

#define ISOGRID_CC_SURFACE_PARAMETERS(parameters)          \
  cudaSurfaceObject_t surface, ISOGRID_CC_LIST parameters, \
      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap, ISOGRID_CC_HERE
#define ISOGRID_CC_SURFACE(name, parameters, ...)                                               \
  template <class T>                                                                            \
  ISOGRID_INLINE T name##read(ISOGRID_CC_SURFACE_PARAMETERS(parameters)) {                      \
    const void* at = isogrid::cc::surface_address(surface, __VA_ARGS__, sizeof(T), mode, site); \
    return at ? *static_cast<const T*>(at) : T{};                                               \
  }                                                                                             \
  template <class T>                                                                            \
  ISOGRID_INLINE void name##read(T* out, ISOGRID_CC_SURFACE_PARAMETERS(parameters)) {           \
    const void* at = isogrid::cc::surface_address(surface, __VA_ARGS__, sizeof(T), mode, site); \
    *out = at ? *static_cast<const T*>(at) : T{};                                               \
  }                                                                                             \
  template <class T>                                                                            \
  ISOGRID_INLINE void name##write(T value, ISOGRID_CC_SURFACE_PARAMETERS(parameters)) {         \
    void* at = isogrid::cc::surface_address(surface, __VA_ARGS__, sizeof(T), mode, site);       \
    if (at) *static_cast<T*>(at) = value;                                                       \
  }

ISOGRID_CC_SURFACE(surf1D, (int x), x, 0, 0)
ISOGRID_CC_SURFACE(surf2D, (int x, int y), x, y, 0)
ISOGRID_CC_SURFACE(surf3D, (int x, int y, int z), x, y, z)
ISOGRID_CC_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
ISOGRID_CC_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
ISOGRID_CC_SURFACE(surfCubemap, (int x, int y, int face), x, y, face)
ISOGRID_CC_SURFACE(surfCubemapLayered, (int x, int y, int face), x, y, face)

#undef ISOGRID_CC_SURFACE
#undef ISOGRID_CC_SURFACE_PARAMETERS
#undef ISOGRID_CC_FETCH
#undef ISOGRID_CC_HERE
#undef ISOGRID_CC_LIST
