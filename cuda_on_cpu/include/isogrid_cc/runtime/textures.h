#pragma once

// Texture and surface objects, as the host sees them.

#include "refused.h"

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0c
#define cudaTextureType1DLayered 0xf1
#define cudaTextureType2DLayered 0xf2
#define cudaTextureTypeCubemapLayered 0xfc
#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceTypeCubemap 0x0c
#define cudaSurfaceType1DLayered 0xf1
#define cudaSurfaceType2DLayered 0xf2
#define cudaSurfaceTypeCubemapLayered 0xfc

enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaSurfaceFormatMode { cudaFormatModeForced, cudaFormatModeAuto };

enum cudaResourceType {
  cudaResourceTypeArray,
  cudaResourceTypeMipmappedArray,
  cudaResourceTypeLinear,
  cudaResourceTypePitch2D
};

struct cudaResourceDesc {
  enum cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      cudaMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void* devPtr;
      struct cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      struct cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
  unsigned flags;
};

struct cudaTextureDesc {
  enum cudaTextureAddressMode addressMode[3];
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  enum cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
};

/// A texture with a view gives cudaErrorNotSupported.
struct cudaResourceViewDesc {
  enum cudaResourceViewFormat format;
  size_t width, height, depth;
  unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
};

ISOGRID_CC_CALL(cudaCreateTextureObject, cudaTextureObject_t* texture,
                const struct cudaResourceDesc* resource, const struct cudaTextureDesc* sampling,
                const struct cudaResourceViewDesc* view);
ISOGRID_CC_CALL(cudaDestroyTextureObject, cudaTextureObject_t texture);
ISOGRID_CC_CALL(cudaGetTextureObjectResourceDesc, struct cudaResourceDesc* resource,
                cudaTextureObject_t texture);
ISOGRID_CC_CALL(cudaGetTextureObjectTextureDesc, struct cudaTextureDesc* sampling,
                cudaTextureObject_t texture);
ISOGRID_CC_CALL(cudaDeviceGetTexture1DLinearMaxWidth, size_t* width,
                const struct cudaChannelFormatDesc* format, int device);
ISOGRID_CC_CALL(cudaCreateSurfaceObject, cudaSurfaceObject_t* surface,
                const struct cudaResourceDesc* resource);
ISOGRID_CC_CALL(cudaDestroySurfaceObject, cudaSurfaceObject_t surface);
ISOGRID_CC_CALL(cudaGetSurfaceObjectResourceDesc, struct cudaResourceDesc* resource,
                cudaSurfaceObject_t surface);
