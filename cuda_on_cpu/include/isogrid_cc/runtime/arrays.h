#pragma once

// cudaArray: the opaque storage behind textures and surfaces.

#include "memory.h"

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08
#define cudaArrayColorAttachment 0x20
#define cudaArraySparse 0x40
#define cudaArrayDeferredMapping 0x80

typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray* cudaMipmappedArray_const_t;

// Arrays and textures take only the first three.
// clang-format off
enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat,
  cudaChannelFormatKindNone, cudaChannelFormatKindNV12, cudaChannelFormatKindUnsignedNormalized8X1,
  cudaChannelFormatKindUnsignedNormalized8X2, cudaChannelFormatKindUnsignedNormalized8X4,
  cudaChannelFormatKindUnsignedNormalized16X1, cudaChannelFormatKindUnsignedNormalized16X2,
  cudaChannelFormatKindUnsignedNormalized16X4, cudaChannelFormatKindSignedNormalized8X1,
  cudaChannelFormatKindSignedNormalized8X2, cudaChannelFormatKindSignedNormalized8X4,
  cudaChannelFormatKindSignedNormalized16X1, cudaChannelFormatKindSignedNormalized16X2,
  cudaChannelFormatKindSignedNormalized16X4, cudaChannelFormatKindUnsignedBlockCompressed1,
  cudaChannelFormatKindUnsignedBlockCompressed1SRGB, cudaChannelFormatKindUnsignedBlockCompressed2,
  cudaChannelFormatKindUnsignedBlockCompressed2SRGB, cudaChannelFormatKindUnsignedBlockCompressed3,
  cudaChannelFormatKindUnsignedBlockCompressed3SRGB, cudaChannelFormatKindUnsignedBlockCompressed4,
  cudaChannelFormatKindSignedBlockCompressed4, cudaChannelFormatKindUnsignedBlockCompressed5,
  cudaChannelFormatKindSignedBlockCompressed5, cudaChannelFormatKindUnsignedBlockCompressed6H,
  cudaChannelFormatKindSignedBlockCompressed6H, cudaChannelFormatKindUnsignedBlockCompressed7,
  cudaChannelFormatKindUnsignedBlockCompressed7SRGB, cudaChannelFormatKindUnsignedNormalized1010102
};
// clang-format on

/// The bits of each channel.
struct cudaChannelFormatDesc {
  int x, y, z, w;
  enum cudaChannelFormatKind f;
};

ISOGRID_CC_RETURNING(struct cudaChannelFormatDesc, cudaCreateChannelDesc, int x, int y, int z, int w,
                     enum cudaChannelFormatKind kind);
ISOGRID_CC_CALL(cudaMallocArray, cudaArray_t* array, const struct cudaChannelFormatDesc* format, size_t width,
                size_t height ISOGRID_CC_OR(0), unsigned flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaMalloc3DArray, cudaArray_t* array, const struct cudaChannelFormatDesc* format,
                struct cudaExtent extent, unsigned flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaFreeArray, cudaArray_t array);
ISOGRID_CC_CALL(cudaArrayGetInfo, struct cudaChannelFormatDesc* format, struct cudaExtent* extent,
                unsigned* flags, cudaArray_t array);
ISOGRID_CC_CALL(cudaGetChannelDesc, struct cudaChannelFormatDesc* format, cudaArray_const_t array);
