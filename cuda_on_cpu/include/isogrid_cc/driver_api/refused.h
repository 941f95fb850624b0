#pragma once

// The functions of the driver API that the emulated device lacks.

#include "../runtime/declare.h"
#include "types.h"

#define ISOGRID_CC_ENCODE(name, ...)                                                                      \
  ISOGRID_CC_REFUSED_IF_CALLED("tensor maps", CUresult, name, CUtensorMap* map, CUtensorMapDataType type, \
                               cuuint32_t rank, void* address, const cuuint64_t* extents,                 \
                               const cuuint64_t* strides, __VA_ARGS__, const cuuint32_t* steps,           \
                               CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,              \
                               CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill)

ISOGRID_CC_ENCODE(cuTensorMapEncodeTiled, const cuuint32_t* box);
ISOGRID_CC_ENCODE(cuTensorMapEncodeIm2col, const int* lower_corner, const int* upper_corner,
                  cuuint32_t channels, cuuint32_t pixels);
ISOGRID_CC_REFUSED_IF_CALLED("tensor maps", CUresult, cuTensorMapReplaceAddress, CUtensorMap* map,
                             void* address);

#undef ISOGRID_CC_ENCODE

typedef struct CUdevSmResource_st {
  unsigned smCount, minSmPartitionSize, smCoscheduledAlignment;
} CUdevSmResource;

typedef struct CUdevResource_st {
  CUdevResourceType type;
  CUdevSmResource sm;
} CUdevResource;

ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuDeviceGetDevResource, CUdevice device,
                             CUdevResource* part, CUdevResourceType type);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuCtxGetDevResource, CUcontext context,
                             CUdevResource* part, CUdevResourceType type);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuGreenCtxGetDevResource, CUgreenCtx green,
                             CUdevResource* part, CUdevResourceType type);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuDevResourceGenerateDesc,
                             CUdevResourceDesc* whole, CUdevResource* parts, unsigned count);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuGreenCtxStreamCreate, CUstream* stream,
                             CUgreenCtx green, unsigned flags, int priority);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuStreamGetGreenCtx, CUstream stream,
                             CUgreenCtx* green);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuGreenCtxCreate, CUgreenCtx* green,
                             CUdevResourceDesc part, CUdevice device, unsigned flags);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuGreenCtxDestroy, CUgreenCtx green);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuGreenCtxGetId, CUgreenCtx green,
                             unsigned long long* id);
ISOGRID_CC_REFUSED_IF_CALLED("parts of a device", CUresult, cuCtxFromGreenCtx, CUcontext* context,
                             CUgreenCtx green);

// clang-format off
ISOGRID_CC_REFUSED_CALLS("linking GPU code; compile one source, with NVRTC or -fatbin",
  cuLinkCreate, cuLinkAddData, cuLinkAddFile, cuLinkComplete, cuLinkDestroy);
ISOGRID_CC_REFUSED_CALLS("tensor maps",
  cuTensorMapEncodeIm2colWide);
ISOGRID_CC_REFUSED_CALLS("sharing memory or events between processes",
  cuIpcGetEventHandle, cuIpcOpenEventHandle, cuIpcGetMemHandle, cuIpcOpenMemHandle, cuIpcCloseMemHandle,
  cuMemGetHandleForAddressRange, cuMemExportToShareableHandle, cuMemImportFromShareableHandle,
  cuMemPoolExportToShareableHandle, cuMemPoolImportFromShareableHandle, cuMemPoolExportPointer,
  cuMemPoolImportPointer);
ISOGRID_CC_REFUSED_CALLS("graphics interoperation",
  cuDeviceGetLuid, cuGraphicsUnregisterResource, cuGraphicsSubResourceGetMappedArray,
  cuGraphicsResourceGetMappedMipmappedArray, cuGraphicsResourceGetMappedPointer,
  cuGraphicsResourceSetMapFlags, cuGraphicsMapResources, cuGraphicsUnmapResources);
ISOGRID_CC_REFUSED_CALLS("external memory or semaphores",
  cuDeviceGetNvSciSyncAttributes, cuImportExternalMemory, cuExternalMemoryGetMappedBuffer,
  cuExternalMemoryGetMappedMipmappedArray, cuDestroyExternalMemory, cuImportExternalSemaphore,
  cuSignalExternalSemaphoresAsync, cuWaitExternalSemaphoresAsync, cuDestroyExternalSemaphore,
  cuGraphAddExternalSemaphoresSignalNode, cuGraphExternalSemaphoresSignalNodeGetParams,
  cuGraphExternalSemaphoresSignalNodeSetParams, cuGraphAddExternalSemaphoresWaitNode,
  cuGraphExternalSemaphoresWaitNodeGetParams, cuGraphExternalSemaphoresWaitNodeSetParams,
  cuGraphExecExternalSemaphoresSignalNodeSetParams, cuGraphExecExternalSemaphoresWaitNodeSetParams);
ISOGRID_CC_REFUSED_CALLS("mipmaps, or sparse, deferred or planar arrays",
  cuArrayGetSparseProperties, cuMipmappedArrayGetSparseProperties, cuArrayGetMemoryRequirements,
  cuMipmappedArrayGetMemoryRequirements, cuArrayGetPlane, cuMipmappedArrayCreate, cuMipmappedArrayGetLevel,
  cuMipmappedArrayDestroy, cuMemMapArrayAsync);
ISOGRID_CC_REFUSED_CALLS("texture references",
  cuModuleGetTexRef, cuModuleGetSurfRef, cuParamSetTexRef, cuTexRefSetArray, cuTexRefSetMipmappedArray,
  cuTexRefSetAddress, cuTexRefSetAddress2D, cuTexRefSetFormat, cuTexRefSetAddressMode,
  cuTexRefSetFilterMode, cuTexRefSetMipmapFilterMode, cuTexRefSetMipmapLevelBias,
  cuTexRefSetMipmapLevelClamp, cuTexRefSetMaxAnisotropy, cuTexRefSetBorderColor, cuTexRefSetFlags,
  cuTexRefGetAddress, cuTexRefGetArray, cuTexRefGetMipmappedArray, cuTexRefGetAddressMode,
  cuTexRefGetFilterMode, cuTexRefGetFormat, cuTexRefGetMipmapFilterMode, cuTexRefGetMipmapLevelBias,
  cuTexRefGetMipmapLevelClamp, cuTexRefGetMaxAnisotropy, cuTexRefGetBorderColor, cuTexRefGetFlags,
  cuTexRefCreate, cuTexRefDestroy, cuSurfRefSetArray, cuSurfRefGetArray);
ISOGRID_CC_REFUSED_CALLS("launches without cuLaunchKernel",
  cuLaunchCooperativeKernelMultiDevice, cuFuncSetBlockShape, cuFuncSetSharedSize, cuParamSetSize,
  cuParamSeti, cuParamSetf, cuParamSetv, cuLaunch, cuLaunchGrid, cuLaunchGridAsync);
ISOGRID_CC_REFUSED_CALLS("parts of a device",
  cuDeviceGetExecAffinitySupport, cuCtxGetExecAffinity, cuDevSmResourceSplitByCount, cuGreenCtxRecordEvent,
  cuGreenCtxWaitEvent);
ISOGRID_CC_REFUSED_CALLS("links to other devices",
  cuDeviceGetHostAtomicCapabilities, cuFlushGPUDirectRDMAWrites, cuMemcpy3DPeer, cuMemcpy3DPeerAsync,
  cuMulticastCreate, cuMulticastAddDevice, cuMulticastBindMem, cuMulticastBindAddr, cuMulticastUnbind,
  cuMulticastGetGranularity, cuDeviceGetP2PAtomicCapabilities);
ISOGRID_CC_REFUSED_CALLS("memory operations of streams",
  cuStreamWaitValue32, cuStreamWaitValue64, cuStreamWriteValue32, cuStreamWriteValue64, cuStreamBatchMemOp,
  cuGraphAddBatchMemOpNode, cuGraphBatchMemOpNodeGetParams, cuGraphBatchMemOpNodeSetParams,
  cuGraphExecBatchMemOpNodeSetParams);
ISOGRID_CC_REFUSED_CALLS("the driver's logs, notifications, dumps or checkpoints",
  cuDeviceRegisterAsyncNotification, cuDeviceUnregisterAsyncNotification, cuCoredumpGetAttribute,
  cuCoredumpGetAttributeGlobal, cuCoredumpSetAttribute, cuCoredumpSetAttributeGlobal, cuGetExportTable,
  cuLogsRegisterCallback, cuLogsUnregisterCallback, cuLogsCurrent, cuLogsDumpToFile, cuLogsDumpToMemory,
  cuCheckpointProcessGetRestoreThreadId, cuCheckpointProcessGetState, cuCheckpointProcessLock,
  cuCheckpointProcessCheckpoint, cuCheckpointProcessRestore, cuCheckpointProcessUnlock);
ISOGRID_CC_REFUSED_CALLS("asking where managed pages are",
  cuMemRangeGetAttribute, cuMemRangeGetAttributes);
ISOGRID_CC_REFUSED_CALLS("this part of the driver API",
  cuCtxRecordEvent, cuCtxWaitEvent, cuCtxAttach, cuCtxDetach, cuLibraryGetUnifiedFunction,
  cuMemBatchDecompressAsync, cuFuncIsLoaded);
ISOGRID_CC_REFUSED_CALLS("this function of the driver API; use the runtime's",
  cuDeviceGetTexture1DLinearMaxWidth, cuDeviceGetProperties, cuKernelSetCacheConfig, cuMemcpyDtoA,
  cuMemcpyAtoD, cuMemcpyAtoA, cuMemcpyHtoAAsync, cuMemcpyAtoHAsync, cuMemcpy3DBatchAsync,
  cuArrayGetDescriptor, cuArray3DGetDescriptor, cuMemPrefetchBatchAsync, cuMemDiscardBatchAsync,
  cuMemDiscardAndPrefetchBatchAsync, cuGraphKernelNodeGetParams, cuGraphMemcpyNodeGetParams,
  cuGraphMemcpyNodeSetParams, cuGraphMemsetNodeGetParams, cuGraphMemsetNodeSetParams,
  cuGraphHostNodeGetParams, cuGraphHostNodeSetParams, cuGraphChildGraphNodeGetGraph,
  cuGraphEventRecordNodeGetEvent, cuGraphEventRecordNodeSetEvent, cuGraphEventWaitNodeGetEvent,
  cuGraphEventWaitNodeSetEvent, cuGraphAddMemAllocNode, cuGraphMemAllocNodeGetParams, cuGraphAddMemFreeNode,
  cuGraphMemFreeNodeGetParams, cuDeviceGraphMemTrim, cuDeviceGetGraphMemAttribute,
  cuDeviceSetGraphMemAttribute, cuGraphNodeFindInClone, cuGraphNodeGetDependencies,
  cuGraphNodeGetDependentNodes, cuGraphInstantiateWithParams, cuGraphExecGetFlags,
  cuGraphExecMemcpyNodeSetParams, cuGraphExecMemsetNodeSetParams, cuGraphExecHostNodeSetParams,
  cuGraphExecChildGraphNodeSetParams, cuGraphExecEventRecordNodeSetEvent, cuGraphExecEventWaitNodeSetEvent,
  cuGraphNodeSetEnabled, cuGraphNodeGetEnabled, cuGraphKernelNodeCopyAttributes,
  cuGraphKernelNodeGetAttribute, cuUserObjectCreate, cuUserObjectRetain, cuUserObjectRelease,
  cuGraphRetainUserObject, cuGraphReleaseUserObject, cuGraphAddNode, cuGraphNodeSetParams,
  cuGraphExecNodeSetParams, cuGraphConditionalHandleCreate, cuOccupancyMaxPotentialClusterSize,
  cuOccupancyMaxActiveClusters, cuTexObjectGetResourceDesc, cuTexObjectGetTextureDesc,
  cuTexObjectGetResourceViewDesc, cuSurfObjectGetResourceDesc);
// clang-format on
