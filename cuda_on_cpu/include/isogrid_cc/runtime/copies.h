#pragma once

// Copies and fills. Widths and offsets along x count bytes, except in a 3D copy that involves an array.

#include "arrays.h"

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  struct cudaPos srcPos;
  struct cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  struct cudaPos dstPos;
  struct cudaPitchedPtr dstPtr;
  struct cudaExtent extent;
  enum cudaMemcpyKind kind;
};

struct cudaMemcpy3DPeerParms {
  cudaArray_t srcArray;
  struct cudaPos srcPos;
  struct cudaPitchedPtr srcPtr;
  int srcDevice;
  cudaArray_t dstArray;
  struct cudaPos dstPos;
  struct cudaPitchedPtr dstPtr;
  int dstDevice;
  struct cudaExtent extent;
};

// clang-format off
enum cudaMemcpyFlags { cudaMemcpyFlagDefault, cudaMemcpyFlagPreferOverlapWithCompute };
enum cudaMemcpySrcAccessOrder {
  cudaMemcpySrcAccessOrderInvalid, cudaMemcpySrcAccessOrderStream, cudaMemcpySrcAccessOrderDuringApiCall,
  cudaMemcpySrcAccessOrderAny, cudaMemcpySrcAccessOrderMax = 0x7fffffff
};
enum cudaMemcpy3DOperandType {
  cudaMemcpyOperandTypePointer = 1, cudaMemcpyOperandTypeArray, cudaMemcpyOperandTypeMax = 0x7fffffff
};
// clang-format on

struct cudaMemcpyAttributes {
  enum cudaMemcpySrcAccessOrder srcAccessOrder;
  struct cudaMemLocation srcLocHint, dstLocHint;
  unsigned flags;
};

struct cudaOffset3D {
  size_t x, y, z;
};

struct cudaMemcpy3DOperand {
  enum cudaMemcpy3DOperandType type;
  union {
    struct {
      void* ptr;
      size_t rowLength, layerHeight;
      struct cudaMemLocation locHint;
    } ptr;
    struct {
      cudaArray_t array;
      struct cudaOffset3D offset;
    } array;
  } op;
};

struct cudaMemcpy3DBatchOp {
  struct cudaMemcpy3DOperand src, dst;
  struct cudaExtent extent;
  enum cudaMemcpySrcAccessOrder srcAccessOrder;
  unsigned flags;
};

ISOGRID_CC_CALL(cudaMemcpyBatchAsync, void* const* to, const void* const* from, const size_t* bytes,
                size_t count, struct cudaMemcpyAttributes* attributes, size_t* first_copies,
                size_t attribute_count, cudaStream_t stream);
ISOGRID_CC_CALL(cudaMemcpy3DBatchAsync, size_t count, struct cudaMemcpy3DBatchOp* copies,
                unsigned long long flags, cudaStream_t stream);

// Declares a call and its twin that takes a stream.
#define ISOGRID_CC_WITH_ASYNC(name, ...) \
  ISOGRID_CC_CALL(name, __VA_ARGS__);    \
  ISOGRID_CC_CALL(name##Async, __VA_ARGS__, cudaStream_t stream ISOGRID_CC_OR(nullptr))

ISOGRID_CC_WITH_ASYNC(cudaMemcpy, void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind);
ISOGRID_CC_WITH_ASYNC(cudaMemcpyPeer, void* to, int to_device, const void* from, int from_device,
                      size_t bytes);
ISOGRID_CC_WITH_ASYNC(cudaMemcpy2D, void* to, size_t to_pitch, const void* from, size_t from_pitch,
                      size_t width, size_t height, enum cudaMemcpyKind kind);
ISOGRID_CC_WITH_ASYNC(cudaMemcpy3D, const struct cudaMemcpy3DParms* copy);
ISOGRID_CC_WITH_ASYNC(cudaMemcpy3DPeer, const struct cudaMemcpy3DPeerParms* copy);

ISOGRID_CC_WITH_ASYNC(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                      size_t width, size_t height, enum cudaMemcpyKind kind);
ISOGRID_CC_WITH_ASYNC(cudaMemcpy2DFromArray, void* to, size_t pitch, cudaArray_const_t from, size_t x,
                      size_t y, size_t width, size_t height, enum cudaMemcpyKind kind);
ISOGRID_CC_CALL(cudaMemcpy2DArrayToArray, cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                size_t from_x, size_t from_y, size_t width, size_t height,
                enum cudaMemcpyKind kind ISOGRID_CC_OR(cudaMemcpyDeviceToDevice));
ISOGRID_CC_WITH_ASYNC(cudaMemcpyToArray, cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                      enum cudaMemcpyKind kind);
ISOGRID_CC_WITH_ASYNC(cudaMemcpyFromArray, void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                      enum cudaMemcpyKind kind);
ISOGRID_CC_CALL(cudaMemcpyArrayToArray, cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                size_t from_x, size_t from_y, size_t bytes,
                enum cudaMemcpyKind kind ISOGRID_CC_OR(cudaMemcpyDeviceToDevice));

ISOGRID_CC_CALL(cudaMemcpyToSymbol, const void* symbol, const void* from, size_t bytes,
                size_t offset ISOGRID_CC_OR(0),
                enum cudaMemcpyKind kind ISOGRID_CC_OR(cudaMemcpyHostToDevice));
ISOGRID_CC_CALL(cudaMemcpyFromSymbol, void* to, const void* symbol, size_t bytes,
                size_t offset ISOGRID_CC_OR(0),
                enum cudaMemcpyKind kind ISOGRID_CC_OR(cudaMemcpyDeviceToHost));
ISOGRID_CC_CALL(cudaMemcpyToSymbolAsync, const void* symbol, const void* from, size_t bytes, size_t offset,
                enum cudaMemcpyKind kind, cudaStream_t stream ISOGRID_CC_OR(nullptr));
ISOGRID_CC_CALL(cudaMemcpyFromSymbolAsync, void* to, const void* symbol, size_t bytes, size_t offset,
                enum cudaMemcpyKind kind, cudaStream_t stream ISOGRID_CC_OR(nullptr));
ISOGRID_CC_CALL(cudaGetSymbolAddress, void** address, const void* symbol);
ISOGRID_CC_CALL(cudaGetSymbolSize, size_t* bytes, const void* symbol);

ISOGRID_CC_WITH_ASYNC(cudaMemset, void* to, int byte, size_t bytes);
ISOGRID_CC_WITH_ASYNC(cudaMemset2D, void* to, size_t pitch, int byte, size_t width, size_t height);
ISOGRID_CC_WITH_ASYNC(cudaMemset3D, struct cudaPitchedPtr to, int byte, struct cudaExtent extent);

#undef ISOGRID_CC_WITH_ASYNC
