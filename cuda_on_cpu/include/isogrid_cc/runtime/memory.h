#pragma once

// Device, pinned, managed, pitched and stream-ordered memory.

#include "streams.h"

#define cudaHostAllocDefault 0x00
#define cudaHostAllocPortable 0x01
#define cudaHostAllocMapped 0x02
#define cudaHostAllocWriteCombined 0x04
#define cudaHostRegisterDefault 0x00
#define cudaHostRegisterPortable 0x01
#define cudaHostRegisterMapped 0x02
#define cudaHostRegisterIoMemory 0x04
#define cudaHostRegisterReadOnly 0x08
#define cudaMemPoolCreateUsageHwDecompress 0x02
#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaMemAttachSingle 0x04

struct cudaExtent {
  size_t width, height, depth;
};

struct cudaPos {
  size_t x, y, z;
};

struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};

static inline struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  const struct cudaExtent extent = {width, height, depth};
  return extent;
}

static inline struct cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  const struct cudaPos position = {x, y, z};
  return position;
}

static inline struct cudaPitchedPtr make_cudaPitchedPtr(void* data, size_t pitch, size_t xsize,
                                                        size_t ysize) {
  const struct cudaPitchedPtr pointer = {data, pitch, xsize, ysize};
  return pointer;
}

enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};

struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

enum cudaMemLocationType {
  cudaMemLocationTypeInvalid = 0,
  cudaMemLocationTypeNone = 0,
  cudaMemLocationTypeDevice,
  cudaMemLocationTypeHost,
  cudaMemLocationTypeHostNuma,
  cudaMemLocationTypeHostNumaCurrent
};

struct cudaMemLocation {
  enum cudaMemLocationType type;
  int id;
};

enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy
};

ISOGRID_CC_CALL(cudaMalloc, void** memory, size_t bytes);
ISOGRID_CC_CALL(cudaMallocPitch, void** memory, size_t* pitch, size_t row_bytes, size_t rows);
ISOGRID_CC_CALL(cudaMalloc3D, struct cudaPitchedPtr* memory, struct cudaExtent extent);
ISOGRID_CC_CALL(cudaMallocManaged, void** memory, size_t bytes,
                unsigned flags ISOGRID_CC_OR(cudaMemAttachGlobal));
ISOGRID_CC_CALL(cudaFree, void* memory);
ISOGRID_CC_CALL(cudaMemGetInfo, size_t* free_bytes, size_t* total_bytes);
ISOGRID_CC_CALL(cudaPointerGetAttributes, struct cudaPointerAttributes* attributes, const void* pointer);

ISOGRID_CC_CALL(cudaMallocHost, void** memory, size_t bytes);
ISOGRID_CC_CALL(cudaHostAlloc, void** memory, size_t bytes, unsigned flags);
ISOGRID_CC_CALL(cudaFreeHost, void* memory);
ISOGRID_CC_CALL(cudaHostRegister, void* memory, size_t bytes, unsigned flags);
ISOGRID_CC_CALL(cudaHostUnregister, void* memory);
ISOGRID_CC_CALL(cudaHostGetDevicePointer, void** on_device, void* on_host, unsigned flags);
ISOGRID_CC_CALL(cudaHostGetFlags, unsigned* flags, void* memory);

ISOGRID_CC_CALL(cudaMemPrefetchAsync, const void* memory, size_t bytes, struct cudaMemLocation location,
                unsigned flags, cudaStream_t stream ISOGRID_CC_OR(nullptr));
ISOGRID_CC_CALL(cudaMemPrefetchBatchAsync, void** ranges, size_t* bytes, size_t count,
                struct cudaMemLocation* locations, size_t* first_ranges, size_t location_count,
                unsigned long long flags, cudaStream_t stream);
ISOGRID_CC_CALL(cudaMemDiscardAndPrefetchBatchAsync, void** ranges, size_t* bytes, size_t count,
                struct cudaMemLocation* locations, size_t* first_ranges, size_t location_count,
                unsigned long long flags, cudaStream_t stream);
ISOGRID_CC_CALL(cudaMemDiscardBatchAsync, void** ranges, size_t* bytes, size_t count,
                unsigned long long flags, cudaStream_t stream);
ISOGRID_CC_CALL(cudaMemAdvise, const void* memory, size_t bytes, enum cudaMemoryAdvise advice,
                struct cudaMemLocation location);
ISOGRID_CC_CALL(cudaStreamAttachMemAsync, cudaStream_t stream, void* memory, size_t bytes ISOGRID_CC_OR(0),
                unsigned flags ISOGRID_CC_OR(cudaMemAttachSingle));

typedef struct CUmemPoolHandle_st* cudaMemPool_t;

enum cudaMemPoolAttr {
  cudaMemPoolReuseFollowEventDependencies = 1,
  cudaMemPoolReuseAllowOpportunistic,
  cudaMemPoolReuseAllowInternalDependencies,
  cudaMemPoolAttrReleaseThreshold,
  cudaMemPoolAttrReservedMemCurrent,
  cudaMemPoolAttrReservedMemHigh,
  cudaMemPoolAttrUsedMemCurrent,
  cudaMemPoolAttrUsedMemHigh
};

enum cudaMemAllocationType {
  cudaMemAllocationTypeInvalid,
  cudaMemAllocationTypePinned,
  cudaMemAllocationTypeManaged,
  cudaMemAllocationTypeMax = 0x7fffffff
};

enum cudaMemAllocationHandleType {
  cudaMemHandleTypeNone = 0,
  cudaMemHandleTypePosixFileDescriptor = 1,
  cudaMemHandleTypeWin32 = 2,
  cudaMemHandleTypeWin32Kmt = 4,
  cudaMemHandleTypeFabric = 8
};

enum cudaMemAccessFlags {
  cudaMemAccessFlagsProtNone = 0,
  cudaMemAccessFlagsProtRead = 1,
  cudaMemAccessFlagsProtReadWrite = 3
};

struct cudaMemAccessDesc {
  struct cudaMemLocation location;
  enum cudaMemAccessFlags flags;
};

struct cudaMemPoolProps {
  enum cudaMemAllocationType allocType;
  enum cudaMemAllocationHandleType handleTypes;
  struct cudaMemLocation location;
  void* win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
};

ISOGRID_CC_CALL(cudaMallocAsync, void** memory, size_t bytes, cudaStream_t stream);
ISOGRID_CC_CALL(cudaMallocFromPoolAsync, void** memory, size_t bytes, cudaMemPool_t pool,
                cudaStream_t stream);
ISOGRID_CC_CALL(cudaFreeAsync, void* memory, cudaStream_t stream);
ISOGRID_CC_CALL(cudaMemPoolCreate, cudaMemPool_t* pool, const struct cudaMemPoolProps* properties);
ISOGRID_CC_CALL(cudaMemPoolDestroy, cudaMemPool_t pool);
ISOGRID_CC_CALL(cudaMemPoolTrimTo, cudaMemPool_t pool, size_t bytes_to_keep);
ISOGRID_CC_CALL(cudaMemPoolSetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void* value);
ISOGRID_CC_CALL(cudaMemPoolGetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void* value);
ISOGRID_CC_CALL(cudaMemPoolSetAccess, cudaMemPool_t pool, const struct cudaMemAccessDesc* list, size_t count);
ISOGRID_CC_CALL(cudaDeviceGetDefaultMemPool, cudaMemPool_t* pool, int device);
ISOGRID_CC_CALL(cudaDeviceGetMemPool, cudaMemPool_t* pool, int device);
ISOGRID_CC_CALL(cudaDeviceSetMemPool, int device, cudaMemPool_t pool);
ISOGRID_CC_CALL(cudaMemPoolGetAccess, enum cudaMemAccessFlags* flags, cudaMemPool_t pool,
                struct cudaMemLocation* location);
ISOGRID_CC_CALL(cudaMemGetDefaultMemPool, cudaMemPool_t* pool, struct cudaMemLocation* location,
                enum cudaMemAllocationType type);
ISOGRID_CC_CALL(cudaMemGetMemPool, cudaMemPool_t* pool, struct cudaMemLocation* location,
                enum cudaMemAllocationType type);
ISOGRID_CC_CALL(cudaMemSetMemPool, struct cudaMemLocation* location, enum cudaMemAllocationType type,
                cudaMemPool_t pool);
