#pragma once

// The one emulated device: its properties, limits and settings.

#include "errors.h"
#include "uuid.h"

#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

#define cudaDeviceScheduleAuto 0x00
#define cudaDeviceScheduleSpin 0x01
#define cudaDeviceScheduleYield 0x02
#define cudaDeviceScheduleBlockingSync 0x04
#define cudaDeviceBlockingSync 0x04
#define cudaDeviceScheduleMask 0x07
#define cudaDeviceMapHost 0x08
#define cudaDeviceLmemResizeToMax 0x10
#define cudaDeviceSyncMemops 0x80
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 0x01
#define cudaPeerAccessDefault 0x00

enum cudaDeviceAttr {
#define ISOGRID_CC_ATTRIBUTE(name, code, value) cudaDevAttr##name = (code),
#include "device_attributes.inc"
#undef ISOGRID_CC_ATTRIBUTE
  cudaDevAttrMax
};

enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};

enum cudaLimit {
  cudaLimitStackSize,
  cudaLimitPrintfFifoSize,
  cudaLimitMallocHeapSize,
  cudaLimitDevRuntimeSyncDepth,
  cudaLimitDevRuntimePendingLaunchCount,
  cudaLimitMaxL2FetchGranularity,
  cudaLimitPersistingL2CacheSize
};

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};

enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault,
  cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte
};

enum cudaDeviceP2PAttr {
  cudaDevP2PAttrPerformanceRank = 1,
  cudaDevP2PAttrAccessSupported,
  cudaDevP2PAttrNativeAtomicSupported,
  cudaDevP2PAttrCudaArrayAccessSupported,
  cudaDevP2PAttrOnlyPartialNativeAtomicSupported
};

enum cudaDeviceNumaConfig { cudaDeviceNumaConfigNone, cudaDeviceNumaConfigNumaNode };

typedef CUuuid cudaUUID_t;

struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  char luid[8];
  unsigned luidDeviceNodeMask;
  int major, minor;

  int multiProcessorCount, warpSize;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int regsPerBlock, regsPerMultiprocessor;

  size_t totalGlobalMem, totalConstMem, memPitch;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, reservedSharedMemPerBlock;
  int memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;

  size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
  int maxTexture1D, maxTexture1DMipmap, maxTexture1DLayered[2];
  int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2];
  int maxTexture2DLayered[3], maxTexture3D[3], maxTexture3DAlt[3];
  int maxTextureCubemap, maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3];
  int maxSurfaceCubemap, maxSurfaceCubemapLayered[2];

  int pciDomainID, pciBusID, pciDeviceID, isMultiGpuBoard, multiGpuBoardGroupID;
  unsigned gpuPciDeviceID, gpuPciSubsystemID;
  int integrated, tccDriver, ECCEnabled, mpsEnabled, deviceNumaConfig, deviceNumaId, hostNumaId;
  int concurrentKernels, asyncEngineCount, streamPrioritiesSupported, computePreemptionSupported;
  int cooperativeLaunch, clusterLaunch, unifiedFunctionPointers;
  int globalL1CacheSupported, localL1CacheSupported;
  int unifiedAddressing, canMapHostMemory, canUseHostPointerForRegisteredMem, hostNativeAtomicSupported;
  int hostRegisterSupported, hostRegisterReadOnlySupported;
  int managedMemory, concurrentManagedAccess, directManagedMemAccessFromHost;
  int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables;
  int memoryPoolsSupported;
  unsigned memoryPoolSupportedHandleTypes;
  int sparseCudaArraySupported, deferredMappingCudaArraySupported;
  int timelineSemaphoreInteropSupported, ipcEventSupported, hostNumaMultinodeIpcSupported;
  int gpuDirectRDMASupported, gpuDirectRDMAWritesOrdering;
  unsigned gpuDirectRDMAFlushWritesOptions;

  // CUDA 13 dropped these; programs written before it still read them.
  int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled, maxTexture1DLinear;
  int singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
};

ISOGRID_CC_CALL(cudaDriverGetVersion, int* version);
ISOGRID_CC_CALL(cudaRuntimeGetVersion, int* version);
ISOGRID_CC_CALL(cudaGetDeviceCount, int* count);
ISOGRID_CC_CALL(cudaGetDevice, int* device);
ISOGRID_CC_CALL(cudaSetDevice, int device);
ISOGRID_CC_CALL(cudaInitDevice, int device, unsigned device_flags, unsigned flags);
ISOGRID_CC_CALL(cudaSetValidDevices, int* devices, int count);
ISOGRID_CC_CALL(cudaChooseDevice, int* device, const struct cudaDeviceProp* wanted);
ISOGRID_CC_CALL(cudaGetDeviceProperties, struct cudaDeviceProp* properties, int device);
ISOGRID_CC_CALL(cudaDeviceGetAttribute, int* value, enum cudaDeviceAttr attribute, int device);
ISOGRID_CC_CALL(cudaDeviceGetPCIBusId, char* id, int length, int device);
ISOGRID_CC_CALL(cudaDeviceGetByPCIBusId, int* device, const char* id);
ISOGRID_CC_CALL(cudaSetDeviceFlags, unsigned flags);
ISOGRID_CC_CALL(cudaGetDeviceFlags, unsigned* flags);
ISOGRID_CC_CALL(cudaDeviceSetLimit, enum cudaLimit limit, size_t value);
ISOGRID_CC_CALL(cudaDeviceGetLimit, size_t* value, enum cudaLimit limit);
ISOGRID_CC_CALL(cudaDeviceSetCacheConfig, enum cudaFuncCache config);
ISOGRID_CC_CALL(cudaDeviceGetCacheConfig, enum cudaFuncCache* config);
ISOGRID_CC_CALL(cudaDeviceSetSharedMemConfig, enum cudaSharedMemConfig config);
ISOGRID_CC_CALL(cudaDeviceGetSharedMemConfig, enum cudaSharedMemConfig* config);
ISOGRID_CC_CALL(cudaCtxResetPersistingL2Cache, void);
ISOGRID_CC_CALL(cudaDeviceSynchronize, void);
ISOGRID_CC_CALL(cudaDeviceReset, void);

ISOGRID_CC_CALL(cudaDeviceCanAccessPeer, int* can, int device, int peer);
ISOGRID_CC_CALL(cudaDeviceEnablePeerAccess, int peer, unsigned flags);
ISOGRID_CC_CALL(cudaDeviceDisablePeerAccess, int peer);
ISOGRID_CC_CALL(cudaDeviceGetP2PAttribute, int* value, enum cudaDeviceP2PAttr attribute, int from, int to);

// The names that these had before CUDA 13.
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
