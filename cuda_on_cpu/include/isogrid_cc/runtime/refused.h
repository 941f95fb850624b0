#pragma once

// The runtime's functions that the emulated device lacks, with the types and constants that lead up to them.

#include "arrays.h"

#define CUDA_IPC_HANDLE_SIZE 64
#define cudaIpcMemLazyEnablePeerAccess 0x01
#define cudaExternalMemoryDedicated 0x01
#define cudaExternalSemaphoreSignalSkipNvSciBufMemSync 0x01
#define cudaExternalSemaphoreWaitSkipNvSciBufMemSync 0x02
#define cudaNvSciSyncAttrSignal 0x01
#define cudaNvSciSyncAttrWait 0x02
#define cudaArraySparsePropertiesSingleMipTail 0x01

// clang-format off
enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone, cudaGraphicsRegisterFlagsReadOnly, cudaGraphicsRegisterFlagsWriteDiscard,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4, cudaGraphicsRegisterFlagsTextureGather = 8
};
enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard
};
enum cudaGraphicsCubeFace {
  cudaGraphicsCubeFacePositiveX, cudaGraphicsCubeFaceNegativeX, cudaGraphicsCubeFacePositiveY,
  cudaGraphicsCubeFaceNegativeY, cudaGraphicsCubeFacePositiveZ, cudaGraphicsCubeFaceNegativeZ
};
enum cudaExternalMemoryHandleType {
  cudaExternalMemoryHandleTypeOpaqueFd = 1, cudaExternalMemoryHandleTypeOpaqueWin32,
  cudaExternalMemoryHandleTypeOpaqueWin32Kmt, cudaExternalMemoryHandleTypeD3D12Heap,
  cudaExternalMemoryHandleTypeD3D12Resource, cudaExternalMemoryHandleTypeD3D11Resource,
  cudaExternalMemoryHandleTypeD3D11ResourceKmt, cudaExternalMemoryHandleTypeNvSciBuf
};
enum cudaExternalSemaphoreHandleType {
  cudaExternalSemaphoreHandleTypeOpaqueFd = 1, cudaExternalSemaphoreHandleTypeOpaqueWin32,
  cudaExternalSemaphoreHandleTypeOpaqueWin32Kmt, cudaExternalSemaphoreHandleTypeD3D12Fence,
  cudaExternalSemaphoreHandleTypeD3D11Fence, cudaExternalSemaphoreHandleTypeNvSciSync,
  cudaExternalSemaphoreHandleTypeKeyedMutex, cudaExternalSemaphoreHandleTypeKeyedMutexKmt,
  cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd, cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32
};
enum cudaResourceViewFormat {
  cudaResViewFormatNone, cudaResViewFormatUnsignedChar1, cudaResViewFormatUnsignedChar2,
  cudaResViewFormatUnsignedChar4, cudaResViewFormatSignedChar1, cudaResViewFormatSignedChar2,
  cudaResViewFormatSignedChar4, cudaResViewFormatUnsignedShort1, cudaResViewFormatUnsignedShort2,
  cudaResViewFormatUnsignedShort4, cudaResViewFormatSignedShort1, cudaResViewFormatSignedShort2,
  cudaResViewFormatSignedShort4, cudaResViewFormatUnsignedInt1, cudaResViewFormatUnsignedInt2,
  cudaResViewFormatUnsignedInt4, cudaResViewFormatSignedInt1, cudaResViewFormatSignedInt2,
  cudaResViewFormatSignedInt4, cudaResViewFormatHalf1, cudaResViewFormatHalf2, cudaResViewFormatHalf4,
  cudaResViewFormatFloat1, cudaResViewFormatFloat2, cudaResViewFormatFloat4,
  cudaResViewFormatUnsignedBlockCompressed1, cudaResViewFormatUnsignedBlockCompressed2,
  cudaResViewFormatUnsignedBlockCompressed3, cudaResViewFormatUnsignedBlockCompressed4,
  cudaResViewFormatSignedBlockCompressed4, cudaResViewFormatUnsignedBlockCompressed5,
  cudaResViewFormatSignedBlockCompressed5, cudaResViewFormatUnsignedBlockCompressed6H,
  cudaResViewFormatSignedBlockCompressed6H, cudaResViewFormatUnsignedBlockCompressed7
};
enum cudaMemRangeAttribute {
  cudaMemRangeAttributeReadMostly = 1, cudaMemRangeAttributePreferredLocation,
  cudaMemRangeAttributeAccessedBy, cudaMemRangeAttributeLastPrefetchLocation,
  cudaMemRangeAttributePreferredLocationType, cudaMemRangeAttributePreferredLocationId,
  cudaMemRangeAttributeLastPrefetchLocationType, cudaMemRangeAttributeLastPrefetchLocationId
};
enum cudaFlushGPUDirectRDMAWritesOptions {
  cudaFlushGPUDirectRDMAWritesOptionHost = 1, cudaFlushGPUDirectRDMAWritesOptionMemOps
};
enum cudaGPUDirectRDMAWritesOrdering {
  cudaGPUDirectRDMAWritesOrderingNone, cudaGPUDirectRDMAWritesOrderingOwner = 100,
  cudaGPUDirectRDMAWritesOrderingAllDevices = 200
};
enum cudaFlushGPUDirectRDMAWritesScope {
  cudaFlushGPUDirectRDMAWritesToOwner = 100, cudaFlushGPUDirectRDMAWritesToAllDevices = 200
};
enum cudaFlushGPUDirectRDMAWritesTarget { cudaFlushGPUDirectRDMAWritesTargetCurrentDevice };
enum cudaAtomicOperation {
  cudaAtomicOperationIntegerAdd, cudaAtomicOperationIntegerMin, cudaAtomicOperationIntegerMax,
  cudaAtomicOperationIntegerIncrement, cudaAtomicOperationIntegerDecrement, cudaAtomicOperationAnd,
  cudaAtomicOperationOr, cudaAtomicOperationXOR, cudaAtomicOperationExchange, cudaAtomicOperationCAS,
  cudaAtomicOperationFloatAdd, cudaAtomicOperationFloatMin, cudaAtomicOperationFloatMax
};
enum cudaAtomicOperationCapability {
  cudaAtomicCapabilitySigned = 1, cudaAtomicCapabilityUnsigned, cudaAtomicCapabilityReduction = 4,
  cudaAtomicCapabilityScalar32 = 8, cudaAtomicCapabilityScalar64 = 16, cudaAtomicCapabilityScalar128 = 32,
  cudaAtomicCapabilityVector32x4 = 64
};
typedef enum cudaAsyncNotificationType_enum {
  cudaAsyncNotificationTypeOverBudget = 1
} cudaAsyncNotificationType;
typedef enum CUDAlogLevel_enum { cudaLogLevelError, cudaLogLevelWarning } cudaLogLevel;
enum cudaGraphKernelNodeField {
  cudaGraphKernelNodeFieldInvalid, cudaGraphKernelNodeFieldGridDim, cudaGraphKernelNodeFieldParam,
  cudaGraphKernelNodeFieldEnabled
};
enum cudaCGScope { cudaCGScopeInvalid, cudaCGScopeGrid, cudaCGScopeReserved };
// clang-format on

// Programs keep these in their own types, whether or not they use them.
typedef struct cudaIpcMemHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcEventHandle_t;
typedef struct cudaMemFabricHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaMemFabricHandle_t;
struct cudaMemPoolPtrExportData {
  unsigned char reserved[CUDA_IPC_HANDLE_SIZE];
};
typedef struct cudaGraphicsResource* cudaGraphicsResource_t;
typedef struct CUexternalMemory_st* cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st* cudaExternalSemaphore_t;
typedef struct cudaAsyncCallbackEntry* cudaAsyncCallbackHandle_t;
typedef struct CUlogsCallbackEntry_st* cudaLogsCallbackHandle;

ISOGRID_CC_REFUSED_CALLS("sharing memory or events between processes", cudaIpcGetMemHandle,
                         cudaIpcOpenMemHandle, cudaIpcCloseMemHandle, cudaIpcGetEventHandle,
                         cudaIpcOpenEventHandle, cudaMemPoolExportToShareableHandle,
                         cudaMemPoolImportFromShareableHandle, cudaMemPoolExportPointer,
                         cudaMemPoolImportPointer);

ISOGRID_CC_REFUSED_CALLS("graphics interoperation", cudaGraphicsMapResources, cudaGraphicsUnmapResources,
                         cudaGraphicsUnregisterResource, cudaGraphicsResourceGetMappedPointer,
                         cudaGraphicsResourceSetMapFlags, cudaGraphicsSubResourceGetMappedArray,
                         cudaGraphicsResourceGetMappedMipmappedArray, cudaGraphicsGLRegisterBuffer,
                         cudaGraphicsGLRegisterImage);

ISOGRID_CC_REFUSED_CALLS("external memory", cudaImportExternalMemory, cudaDestroyExternalMemory,
                         cudaExternalMemoryGetMappedBuffer, cudaExternalMemoryGetMappedMipmappedArray);
ISOGRID_CC_REFUSED_STRUCT("external memory", cudaExternalMemoryHandleDesc);
ISOGRID_CC_REFUSED_STRUCT("external memory", cudaExternalMemoryBufferDesc);
ISOGRID_CC_REFUSED_STRUCT("external memory", cudaExternalMemoryMipmappedArrayDesc);

ISOGRID_CC_REFUSED_CALLS(
    "external semaphores", cudaImportExternalSemaphore, cudaDestroyExternalSemaphore,
    cudaSignalExternalSemaphoresAsync, cudaWaitExternalSemaphoresAsync, cudaDeviceGetNvSciSyncAttributes,
    cudaGraphAddExternalSemaphoresSignalNode, cudaGraphAddExternalSemaphoresWaitNode,
    cudaGraphExternalSemaphoresSignalNodeGetParams, cudaGraphExternalSemaphoresSignalNodeSetParams,
    cudaGraphExternalSemaphoresWaitNodeGetParams, cudaGraphExternalSemaphoresWaitNodeSetParams,
    cudaGraphExecExternalSemaphoresSignalNodeSetParams, cudaGraphExecExternalSemaphoresWaitNodeSetParams);
ISOGRID_CC_REFUSED_STRUCT("external semaphores", cudaExternalSemaphoreHandleDesc);
ISOGRID_CC_REFUSED_STRUCT("external semaphores", cudaExternalSemaphoreSignalParams);
ISOGRID_CC_REFUSED_STRUCT("external semaphores", cudaExternalSemaphoreWaitParams);
ISOGRID_CC_REFUSED_STRUCT("external semaphores", cudaExternalSemaphoreSignalNodeParams);
ISOGRID_CC_REFUSED_STRUCT("external semaphores", cudaExternalSemaphoreSignalNodeParamsV2);
ISOGRID_CC_REFUSED_STRUCT("external semaphores", cudaExternalSemaphoreWaitNodeParams);
ISOGRID_CC_REFUSED_STRUCT("external semaphores", cudaExternalSemaphoreWaitNodeParamsV2);

ISOGRID_CC_REFUSED_CALLS("mipmaps", cudaMallocMipmappedArray, cudaFreeMipmappedArray,
                         cudaGetMipmappedArrayLevel, cudaMipmappedArrayGetMemoryRequirements,
                         cudaMipmappedArrayGetSparseProperties);

ISOGRID_CC_REFUSED_CALLS("sparse, deferred or planar arrays", cudaArrayGetSparseProperties,
                         cudaArrayGetMemoryRequirements, cudaArrayGetPlane, cudaCreateChannelDescNV12);
ISOGRID_CC_REFUSED_STRUCT("sparse arrays", cudaArraySparseProperties);
ISOGRID_CC_REFUSED_STRUCT("deferred arrays", cudaArrayMemoryRequirements);

ISOGRID_CC_REFUSED_CALLS("resource views", cudaGetTextureObjectResourceViewDesc);

ISOGRID_CC_REFUSED_CALLS("texture references, which CUDA 12 removed", cudaBindTexture, cudaBindTexture2D,
                         cudaBindTextureToArray, cudaUnbindTexture, cudaBindSurfaceToArray);

ISOGRID_CC_REFUSED_CALLS("asking where managed pages are", cudaMemRangeGetAttribute,
                         cudaMemRangeGetAttributes);

ISOGRID_CC_REFUSED_CALLS("links to other devices", cudaDeviceFlushGPUDirectRDMAWrites,
                         cudaDeviceGetHostAtomicCapabilities, cudaDeviceGetP2PAtomicCapabilities);

ISOGRID_CC_REFUSED_CALLS("the driver's logs and notifications", cudaDeviceRegisterAsyncNotification,
                         cudaDeviceUnregisterAsyncNotification, cudaLogsRegisterCallback,
                         cudaLogsUnregisterCallback, cudaLogsCurrent, cudaLogsDumpToFile,
                         cudaLogsDumpToMemory);
ISOGRID_CC_REFUSED_TYPES("the driver's logs and notifications", cudaAsyncCallback, cudaAsyncNotificationInfo,
                         cudaAsyncNotificationInfo_t, cudaLogIterator, cudaLogsCallback_t);

ISOGRID_CC_REFUSED_CALLS("the driver's private tables", cudaGetExportTable, cudaLibraryGetUnifiedFunction);
ISOGRID_CC_REFUSED_STRUCT("the driver's private tables", cudalibraryHostUniversalFunctionAndDataTable);

ISOGRID_CC_REFUSED_CALLS("device-side launches", cudaLaunchDevice, cudaLaunchDeviceV2, cudaGetParameterBuffer,
                         cudaGetParameterBufferV2, cudaStreamTailLaunch, cudaStreamFireAndForget,
                         cudaStreamGraphTailLaunch, cudaStreamGraphFireAndForget,
                         cudaStreamGraphFireAndForgetAsSibling, cudaGetCurrentGraphExec);

ISOGRID_CC_REFUSED_CALLS("changing a graph's nodes from a kernel", cudaGraphKernelNodeSetEnabled,
                         cudaGraphKernelNodeSetGridDim, cudaGraphKernelNodeSetParam,
                         cudaGraphKernelNodeUpdatesApply);
ISOGRID_CC_REFUSED_STRUCT("changing a graph's nodes from a kernel", cudaGraphKernelNodeUpdate);

ISOGRID_CC_REFUSED_CALLS("the internals of cooperative groups", cudaCGGetIntrinsicHandle, cudaCGGetRank,
                         cudaCGGetSize, cudaCGSynchronize, cudaCGSynchronizeGrid);
