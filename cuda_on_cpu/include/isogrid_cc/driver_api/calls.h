#pragma once

// The functions of the driver API that work.

#include "../runtime/declare.h"
#include "types.h"

#define ISOGRID_CC_DRIVER(name, ...) ISOGRID_CC_TWINNED(CUresult, name, __VA_ARGS__)

// Errors, versions and devices.
ISOGRID_CC_DRIVER(cuGetErrorName, CUresult result, const char** name);
ISOGRID_CC_DRIVER(cuGetErrorString, CUresult result, const char** text);
ISOGRID_CC_DRIVER(cuInit, unsigned flags);
ISOGRID_CC_DRIVER(cuDriverGetVersion, int* version);
ISOGRID_CC_DRIVER(cuGetProcAddress, const char* name, void** function, int version, cuuint64_t flags,
                  CUdriverProcAddressQueryResult* found);
ISOGRID_CC_DRIVER(cuDeviceGet, CUdevice* device, int ordinal);
ISOGRID_CC_DRIVER(cuDeviceGetCount, int* count);
ISOGRID_CC_DRIVER(cuDeviceGetName, char* name, int length, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceGetUuid, CUuuid* uuid, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceTotalMem, size_t* bytes, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceGetAttribute, int* value, CUdevice_attribute attribute, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceComputeCapability, int* major, int* minor, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceGetPCIBusId, char* id, int length, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceGetByPCIBusId, CUdevice* device, const char* id);
ISOGRID_CC_DRIVER(cuDeviceCanAccessPeer, int* can, CUdevice device, CUdevice peer);
ISOGRID_CC_DRIVER(cuDeviceGetP2PAttribute, int* value, CUdevice_P2PAttribute attribute, CUdevice from,
                  CUdevice to);
ISOGRID_CC_DRIVER(cuProfilerStart, void);
ISOGRID_CC_DRIVER(cuProfilerStop, void);

// Contexts.
ISOGRID_CC_DRIVER(cuDevicePrimaryCtxRetain, CUcontext* context, CUdevice device);
ISOGRID_CC_DRIVER(cuDevicePrimaryCtxRelease, CUdevice device);
ISOGRID_CC_DRIVER(cuDevicePrimaryCtxReset, CUdevice device);
ISOGRID_CC_DRIVER(cuDevicePrimaryCtxSetFlags, CUdevice device, unsigned flags);
ISOGRID_CC_DRIVER(cuDevicePrimaryCtxGetState, CUdevice device, unsigned* flags, int* is_active);
ISOGRID_CC_DRIVER(cuCtxCreate, CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                  CUdevice device);
ISOGRID_CC_DRIVER(cuCtxDestroy, CUcontext context);
ISOGRID_CC_DRIVER(cuCtxPushCurrent, CUcontext context);
ISOGRID_CC_DRIVER(cuCtxPopCurrent, CUcontext* context);
ISOGRID_CC_DRIVER(cuCtxSetCurrent, CUcontext context);
ISOGRID_CC_DRIVER(cuCtxGetCurrent, CUcontext* context);
ISOGRID_CC_DRIVER(cuCtxGetDevice, CUdevice* device);
ISOGRID_CC_DRIVER(cuCtxGetDevice_v2, CUdevice* device, CUcontext context);
ISOGRID_CC_DRIVER(cuCtxGetFlags, unsigned* flags);
ISOGRID_CC_DRIVER(cuCtxSetFlags, unsigned flags);
ISOGRID_CC_DRIVER(cuCtxGetId, CUcontext context, unsigned long long* id);
ISOGRID_CC_DRIVER(cuCtxGetApiVersion, CUcontext context, unsigned* version);
ISOGRID_CC_DRIVER(cuCtxSynchronize, void);
ISOGRID_CC_DRIVER(cuCtxSynchronize_v2, CUcontext context);
ISOGRID_CC_DRIVER(cuCtxEnablePeerAccess, CUcontext peer, unsigned flags);
ISOGRID_CC_DRIVER(cuCtxDisablePeerAccess, CUcontext peer);
ISOGRID_CC_DRIVER(cuCtxSetLimit, CUlimit limit, size_t value);
ISOGRID_CC_DRIVER(cuCtxGetLimit, size_t* value, CUlimit limit);
ISOGRID_CC_DRIVER(cuCtxSetCacheConfig, CUfunc_cache config);
ISOGRID_CC_DRIVER(cuCtxGetCacheConfig, CUfunc_cache* config);
ISOGRID_CC_DRIVER(cuCtxSetSharedMemConfig, CUsharedconfig config);
ISOGRID_CC_DRIVER(cuCtxGetSharedMemConfig, CUsharedconfig* config);
ISOGRID_CC_DRIVER(cuCtxGetStreamPriorityRange, int* least, int* greatest);
ISOGRID_CC_DRIVER(cuCtxResetPersistingL2Cache, void);

// Memory.
ISOGRID_CC_DRIVER(cuMemGetInfo, size_t* free_bytes, size_t* total_bytes);
ISOGRID_CC_DRIVER(cuMemAlloc, CUdeviceptr* memory, size_t bytes);
ISOGRID_CC_DRIVER(cuMemAllocPitch, CUdeviceptr* memory, size_t* pitch, size_t row_bytes, size_t rows,
                  unsigned element_bytes);
ISOGRID_CC_DRIVER(cuMemAllocManaged, CUdeviceptr* memory, size_t bytes, unsigned flags);
ISOGRID_CC_DRIVER(cuMemFree, CUdeviceptr memory);
ISOGRID_CC_DRIVER(cuMemAllocHost, void** memory, size_t bytes);
ISOGRID_CC_DRIVER(cuMemHostAlloc, void** memory, size_t bytes, unsigned flags);
ISOGRID_CC_DRIVER(cuMemFreeHost, void* memory);
ISOGRID_CC_DRIVER(cuMemHostRegister, void* memory, size_t bytes, unsigned flags);
ISOGRID_CC_DRIVER(cuMemHostUnregister, void* memory);
ISOGRID_CC_DRIVER(cuMemHostGetDevicePointer, CUdeviceptr* on_device, void* on_host, unsigned flags);
ISOGRID_CC_DRIVER(cuMemHostGetFlags, unsigned* flags, void* memory);
ISOGRID_CC_DRIVER(cuMemGetAddressRange, CUdeviceptr* start, size_t* bytes, CUdeviceptr pointer);
ISOGRID_CC_DRIVER(cuPointerGetAttribute, void* value, CUpointer_attribute attribute, CUdeviceptr pointer);
ISOGRID_CC_DRIVER(cuPointerGetAttributes, unsigned count, CUpointer_attribute* attributes, void** values,
                  CUdeviceptr pointer);
ISOGRID_CC_DRIVER(cuPointerSetAttribute, const void* value, CUpointer_attribute attribute,
                  CUdeviceptr pointer);
ISOGRID_CC_DRIVER(cuMemPrefetchAsync, CUdeviceptr memory, size_t bytes, CUmemLocation location,
                  unsigned flags, CUstream stream);
ISOGRID_CC_DRIVER(cuMemAdvise, CUdeviceptr memory, size_t bytes, CUmem_advise advice, CUmemLocation location);
ISOGRID_CC_DRIVER(cuStreamAttachMemAsync, CUstream stream, CUdeviceptr memory, size_t bytes, unsigned flags);

// Pools.
ISOGRID_CC_DRIVER(cuMemAllocAsync, CUdeviceptr* memory, size_t bytes, CUstream stream);
ISOGRID_CC_DRIVER(cuMemAllocFromPoolAsync, CUdeviceptr* memory, size_t bytes, CUmemoryPool pool,
                  CUstream stream);
ISOGRID_CC_DRIVER(cuMemFreeAsync, CUdeviceptr memory, CUstream stream);
ISOGRID_CC_DRIVER(cuMemPoolCreate, CUmemoryPool* pool, const CUmemPoolProps* properties);
ISOGRID_CC_DRIVER(cuMemPoolDestroy, CUmemoryPool pool);
ISOGRID_CC_DRIVER(cuMemPoolTrimTo, CUmemoryPool pool, size_t bytes_to_keep);
ISOGRID_CC_DRIVER(cuMemPoolSetAttribute, CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
ISOGRID_CC_DRIVER(cuMemPoolGetAttribute, CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
ISOGRID_CC_DRIVER(cuMemPoolSetAccess, CUmemoryPool pool, const CUmemAccessDesc* list, size_t count);
ISOGRID_CC_DRIVER(cuMemPoolGetAccess, CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location);
ISOGRID_CC_DRIVER(cuDeviceGetDefaultMemPool, CUmemoryPool* pool, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceGetMemPool, CUmemoryPool* pool, CUdevice device);
ISOGRID_CC_DRIVER(cuDeviceSetMemPool, CUdevice device, CUmemoryPool pool);
ISOGRID_CC_DRIVER(cuMemGetDefaultMemPool, CUmemoryPool* pool, CUmemLocation* location,
                  CUmemAllocationType type);
ISOGRID_CC_DRIVER(cuMemGetMemPool, CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type);
ISOGRID_CC_DRIVER(cuMemSetMemPool, CUmemLocation* location, CUmemAllocationType type, CUmemoryPool pool);

// Virtual memory.
ISOGRID_CC_DRIVER(cuMemGetAllocationGranularity, size_t* bytes, const CUmemAllocationProp* properties,
                  CUmemAllocationGranularity_flags option);
ISOGRID_CC_DRIVER(cuMemAddressReserve, CUdeviceptr* start, size_t bytes, size_t alignment, CUdeviceptr wanted,
                  unsigned long long flags);
ISOGRID_CC_DRIVER(cuMemAddressFree, CUdeviceptr start, size_t bytes);
ISOGRID_CC_DRIVER(cuMemCreate, CUmemGenericAllocationHandle* handle, size_t bytes,
                  const CUmemAllocationProp* properties, unsigned long long flags);
ISOGRID_CC_DRIVER(cuMemRelease, CUmemGenericAllocationHandle handle);
ISOGRID_CC_DRIVER(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle* handle, void* address);
ISOGRID_CC_DRIVER(cuMemGetAllocationPropertiesFromHandle, CUmemAllocationProp* properties,
                  CUmemGenericAllocationHandle handle);
ISOGRID_CC_DRIVER(cuMemMap, CUdeviceptr start, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags);
ISOGRID_CC_DRIVER(cuMemUnmap, CUdeviceptr start, size_t bytes);
ISOGRID_CC_DRIVER(cuMemSetAccess, CUdeviceptr start, size_t bytes, const CUmemAccessDesc* list, size_t count);
ISOGRID_CC_DRIVER(cuMemGetAccess, unsigned long long* flags, const CUmemLocation* location,
                  CUdeviceptr address);

// Copies and fills.
ISOGRID_CC_DRIVER(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t bytes);
ISOGRID_CC_DRIVER(cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t bytes);
ISOGRID_CC_DRIVER(cuMemcpyDtoH, void* to, CUdeviceptr from, size_t bytes);
ISOGRID_CC_DRIVER(cuMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t bytes);
ISOGRID_CC_DRIVER(cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream);
ISOGRID_CC_DRIVER(cuMemcpyHtoDAsync, CUdeviceptr to, const void* from, size_t bytes, CUstream stream);
ISOGRID_CC_DRIVER(cuMemcpyDtoHAsync, void* to, CUdeviceptr from, size_t bytes, CUstream stream);
ISOGRID_CC_DRIVER(cuMemcpyDtoDAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream);
ISOGRID_CC_DRIVER(cuMemcpyPeer, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                  CUcontext from_context, size_t bytes);
ISOGRID_CC_DRIVER(cuMemcpyPeerAsync, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                  CUcontext from_context, size_t bytes, CUstream stream);
ISOGRID_CC_DRIVER(cuMemcpyHtoA, CUarray to, size_t offset, const void* from, size_t bytes);
ISOGRID_CC_DRIVER(cuMemcpyAtoH, void* to, CUarray from, size_t offset, size_t bytes);
ISOGRID_CC_DRIVER(cuMemcpy2D, const CUDA_MEMCPY2D* copy);
ISOGRID_CC_DRIVER(cuMemcpy2DUnaligned, const CUDA_MEMCPY2D* copy);
ISOGRID_CC_DRIVER(cuMemcpy2DAsync, const CUDA_MEMCPY2D* copy, CUstream stream);
ISOGRID_CC_DRIVER(cuMemcpy3D, const CUDA_MEMCPY3D* copy);
ISOGRID_CC_DRIVER(cuMemcpy3DAsync, const CUDA_MEMCPY3D* copy, CUstream stream);
ISOGRID_CC_DRIVER(cuMemcpyBatchAsync, CUdeviceptr* to, CUdeviceptr* from, size_t* bytes, size_t count,
                  CUmemcpyAttributes* attributes, size_t* first_copies, size_t attribute_count,
                  CUstream stream);

#define ISOGRID_CC_FILLS(bits, T)                                                                           \
  ISOGRID_CC_DRIVER(cuMemsetD##bits, CUdeviceptr to, T value, size_t count);                                \
  ISOGRID_CC_DRIVER(cuMemsetD##bits##Async, CUdeviceptr to, T value, size_t count, CUstream stream);        \
  ISOGRID_CC_DRIVER(cuMemsetD2D##bits, CUdeviceptr to, size_t pitch, T value, size_t width, size_t height); \
  ISOGRID_CC_DRIVER(cuMemsetD2D##bits##Async, CUdeviceptr to, size_t pitch, T value, size_t width,          \
                    size_t height, CUstream stream)

ISOGRID_CC_FILLS(8, unsigned char);
ISOGRID_CC_FILLS(16, unsigned short);
ISOGRID_CC_FILLS(32, unsigned);

#undef ISOGRID_CC_FILLS

// Arrays, textures and surfaces.
ISOGRID_CC_DRIVER(cuArrayCreate, CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape);
ISOGRID_CC_DRIVER(cuArray3DCreate, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape);
ISOGRID_CC_DRIVER(cuArrayDestroy, CUarray array);
ISOGRID_CC_DRIVER(cuTexObjectCreate, CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                  const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view);
ISOGRID_CC_DRIVER(cuTexObjectDestroy, CUtexObject texture);
ISOGRID_CC_DRIVER(cuSurfObjectCreate, CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource);
ISOGRID_CC_DRIVER(cuSurfObjectDestroy, CUsurfObject surface);

// Streams and events.
ISOGRID_CC_DRIVER(cuStreamCreate, CUstream* stream, unsigned flags);
ISOGRID_CC_DRIVER(cuStreamCreateWithPriority, CUstream* stream, unsigned flags, int priority);
ISOGRID_CC_DRIVER(cuStreamDestroy, CUstream stream);
ISOGRID_CC_DRIVER(cuStreamGetFlags, CUstream stream, unsigned* flags);
ISOGRID_CC_DRIVER(cuStreamGetPriority, CUstream stream, int* priority);
ISOGRID_CC_DRIVER(cuStreamGetId, CUstream stream, unsigned long long* id);
ISOGRID_CC_DRIVER(cuStreamGetDevice, CUstream stream, CUdevice* device);
ISOGRID_CC_DRIVER(cuStreamGetCtx, CUstream stream, CUcontext* context);
ISOGRID_CC_DRIVER(cuStreamGetCtx_v2, CUstream stream, CUcontext* context, CUgreenCtx* green);
ISOGRID_CC_DRIVER(cuStreamSetAttribute, CUstream stream, CUstreamAttrID id, const CUstreamAttrValue* value);
ISOGRID_CC_DRIVER(cuStreamGetAttribute, CUstream stream, CUstreamAttrID id, CUstreamAttrValue* value);
ISOGRID_CC_DRIVER(cuStreamCopyAttributes, CUstream to, CUstream from);
ISOGRID_CC_DRIVER(cuStreamSynchronize, CUstream stream);
ISOGRID_CC_DRIVER(cuStreamQuery, CUstream stream);
ISOGRID_CC_DRIVER(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned flags);
ISOGRID_CC_DRIVER(cuStreamAddCallback, CUstream stream, CUstreamCallback callback, void* data,
                  unsigned flags);
ISOGRID_CC_DRIVER(cuLaunchHostFunc, CUstream stream, CUhostFn function, void* data);
ISOGRID_CC_DRIVER(cuEventCreate, CUevent* event, unsigned flags);
ISOGRID_CC_DRIVER(cuEventDestroy, CUevent event);
ISOGRID_CC_DRIVER(cuEventRecord, CUevent event, CUstream stream);
ISOGRID_CC_DRIVER(cuEventRecordWithFlags, CUevent event, CUstream stream, unsigned flags);
ISOGRID_CC_DRIVER(cuEventSynchronize, CUevent event);
ISOGRID_CC_DRIVER(cuEventQuery, CUevent event);
ISOGRID_CC_DRIVER(cuEventElapsedTime, float* milliseconds, CUevent start, CUevent end);

// Modules and libraries, which are one thing here.
ISOGRID_CC_DRIVER(cuModuleLoad, CUmodule* module, const char* path);
ISOGRID_CC_DRIVER(cuModuleLoadData, CUmodule* module, const void* image);
ISOGRID_CC_DRIVER(cuModuleLoadDataEx, CUmodule* module, const void* image, unsigned count,
                  CUjit_option* options, void** values);
ISOGRID_CC_DRIVER(cuModuleLoadFatBinary, CUmodule* module, const void* image);
ISOGRID_CC_DRIVER(cuModuleUnload, CUmodule module);
ISOGRID_CC_DRIVER(cuModuleGetFunction, CUfunction* function, CUmodule module, const char* name);
ISOGRID_CC_DRIVER(cuModuleGetFunctionCount, unsigned* count, CUmodule module);
ISOGRID_CC_DRIVER(cuModuleEnumerateFunctions, CUfunction* functions, unsigned count, CUmodule module);
ISOGRID_CC_DRIVER(cuModuleGetGlobal, CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name);
ISOGRID_CC_DRIVER(cuModuleGetLoadingMode, CUmoduleLoadingMode* mode);
ISOGRID_CC_DRIVER(cuLibraryLoadData, CUlibrary* library, const void* image, CUjit_option* jit_options,
                  void** jit_values, unsigned jit_count, CUlibraryOption* options, void** values,
                  unsigned count);
ISOGRID_CC_DRIVER(cuLibraryLoadFromFile, CUlibrary* library, const char* path, CUjit_option* jit_options,
                  void** jit_values, unsigned jit_count, CUlibraryOption* options, void** values,
                  unsigned count);
ISOGRID_CC_DRIVER(cuLibraryUnload, CUlibrary library);
ISOGRID_CC_DRIVER(cuLibraryGetModule, CUmodule* module, CUlibrary library);
ISOGRID_CC_DRIVER(cuLibraryGetKernel, CUkernel* kernel, CUlibrary library, const char* name);
ISOGRID_CC_DRIVER(cuLibraryGetKernelCount, unsigned* count, CUlibrary library);
ISOGRID_CC_DRIVER(cuLibraryEnumerateKernels, CUkernel* kernels, unsigned count, CUlibrary library);
ISOGRID_CC_DRIVER(cuLibraryGetGlobal, CUdeviceptr* address, size_t* bytes, CUlibrary library,
                  const char* name);
ISOGRID_CC_DRIVER(cuLibraryGetManaged, CUdeviceptr* address, size_t* bytes, CUlibrary library,
                  const char* name);

// Functions and kernels, which are one thing too, and launches.
ISOGRID_CC_DRIVER(cuKernelGetFunction, CUfunction* function, CUkernel kernel);
ISOGRID_CC_DRIVER(cuKernelGetLibrary, CUlibrary* library, CUkernel kernel);
ISOGRID_CC_DRIVER(cuKernelGetName, const char** name, CUkernel kernel);
ISOGRID_CC_DRIVER(cuKernelGetParamInfo, CUkernel kernel, size_t index, size_t* offset, size_t* bytes);
ISOGRID_CC_DRIVER(cuKernelGetAttribute, int* value, CUfunction_attribute attribute, CUkernel kernel,
                  CUdevice device);
ISOGRID_CC_DRIVER(cuKernelSetAttribute, CUfunction_attribute attribute, int value, CUkernel kernel,
                  CUdevice device);
ISOGRID_CC_DRIVER(cuFuncGetModule, CUmodule* module, CUfunction function);
ISOGRID_CC_DRIVER(cuFuncLoad, CUfunction function);
ISOGRID_CC_DRIVER(cuFuncGetName, const char** name, CUfunction function);
ISOGRID_CC_DRIVER(cuFuncGetParamInfo, CUfunction function, size_t index, size_t* offset, size_t* bytes);
ISOGRID_CC_DRIVER(cuFuncGetAttribute, int* value, CUfunction_attribute attribute, CUfunction function);
ISOGRID_CC_DRIVER(cuFuncSetAttribute, CUfunction function, CUfunction_attribute attribute, int value);
ISOGRID_CC_DRIVER(cuFuncSetCacheConfig, CUfunction function, CUfunc_cache config);
ISOGRID_CC_DRIVER(cuFuncSetSharedMemConfig, CUfunction function, CUsharedconfig config);
ISOGRID_CC_DRIVER(cuLaunchKernel, CUfunction function, unsigned blocks_x, unsigned blocks_y,
                  unsigned blocks_z, unsigned threads_x, unsigned threads_y, unsigned threads_z,
                  unsigned shared_bytes, CUstream stream, void** arguments, void** extra);
ISOGRID_CC_DRIVER(cuLaunchCooperativeKernel, CUfunction function, unsigned blocks_x, unsigned blocks_y,
                  unsigned blocks_z, unsigned threads_x, unsigned threads_y, unsigned threads_z,
                  unsigned shared_bytes, CUstream stream, void** arguments);
ISOGRID_CC_DRIVER(cuLaunchKernelEx, const CUlaunchConfig* config, CUfunction function, void** arguments,
                  void** extra);
ISOGRID_CC_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, CUfunction function, int threads,
                  size_t shared_bytes);
ISOGRID_CC_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, CUfunction function,
                  int threads, size_t shared_bytes, unsigned flags);
ISOGRID_CC_DRIVER(cuOccupancyAvailableDynamicSMemPerBlock, size_t* shared_bytes, CUfunction function,
                  int blocks, int threads);
ISOGRID_CC_DRIVER(cuOccupancyMaxPotentialBlockSize, int* full_grid, int* threads, CUfunction function,
                  CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes, int limit);
ISOGRID_CC_DRIVER(cuOccupancyMaxPotentialBlockSizeWithFlags, int* full_grid, int* threads,
                  CUfunction function, CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes, int limit,
                  unsigned flags);

// Graphs.
ISOGRID_CC_DRIVER(cuStreamBeginCapture, CUstream stream, CUstreamCaptureMode mode);
ISOGRID_CC_DRIVER(cuStreamBeginCaptureToGraph, CUstream stream, CUgraph graph, const CUgraphNode* after,
                  const CUgraphEdgeData* edges, size_t count, CUstreamCaptureMode mode);
ISOGRID_CC_DRIVER(cuStreamEndCapture, CUstream stream, CUgraph* graph);
ISOGRID_CC_DRIVER(cuStreamIsCapturing, CUstream stream, CUstreamCaptureStatus* status);
ISOGRID_CC_DRIVER(cuStreamGetCaptureInfo, CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                  CUgraph* graph, const CUgraphNode** after, const CUgraphEdgeData** edges, size_t* count);
ISOGRID_CC_DRIVER(cuStreamUpdateCaptureDependencies, CUstream stream, CUgraphNode* after,
                  const CUgraphEdgeData* edges, size_t count, unsigned flags);
ISOGRID_CC_DRIVER(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode* mode);
ISOGRID_CC_DRIVER(cuGraphCreate, CUgraph* graph, unsigned flags);
ISOGRID_CC_DRIVER(cuGraphClone, CUgraph* clone, CUgraph graph);
ISOGRID_CC_DRIVER(cuGraphDestroy, CUgraph graph);
ISOGRID_CC_DRIVER(cuGraphDestroyNode, CUgraphNode node);
ISOGRID_CC_DRIVER(cuGraphAddKernelNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count, const CUDA_KERNEL_NODE_PARAMS* launch);
ISOGRID_CC_DRIVER(cuGraphAddMemcpyNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count, const CUDA_MEMCPY3D* copy, CUcontext context);
ISOGRID_CC_DRIVER(cuGraphAddMemsetNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count, const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext context);
ISOGRID_CC_DRIVER(cuGraphAddHostNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count, const CUDA_HOST_NODE_PARAMS* call);
ISOGRID_CC_DRIVER(cuGraphAddEmptyNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count);
ISOGRID_CC_DRIVER(cuGraphAddChildGraphNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count, CUgraph child);
ISOGRID_CC_DRIVER(cuGraphAddEventRecordNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count, CUevent event);
ISOGRID_CC_DRIVER(cuGraphAddEventWaitNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                  size_t count, CUevent event);
ISOGRID_CC_DRIVER(cuGraphAddDependencies, CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                  const CUgraphEdgeData* edges, size_t count);
ISOGRID_CC_DRIVER(cuGraphRemoveDependencies, CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                  const CUgraphEdgeData* edges, size_t count);
ISOGRID_CC_DRIVER(cuGraphGetNodes, CUgraph graph, CUgraphNode* nodes, size_t* count);
ISOGRID_CC_DRIVER(cuGraphGetRootNodes, CUgraph graph, CUgraphNode* nodes, size_t* count);
ISOGRID_CC_DRIVER(cuGraphGetEdges, CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges,
                  size_t* count);
ISOGRID_CC_DRIVER(cuGraphNodeGetType, CUgraphNode node, CUgraphNodeType* type);
ISOGRID_CC_DRIVER(cuGraphKernelNodeSetParams, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* launch);
ISOGRID_CC_DRIVER(cuGraphKernelNodeSetAttribute, CUgraphNode node, CUkernelNodeAttrID id,
                  const CUkernelNodeAttrValue* value);
ISOGRID_CC_DRIVER(cuGraphDebugDotPrint, CUgraph graph, const char* path, unsigned flags);
ISOGRID_CC_DRIVER(cuGraphInstantiate, CUgraphExec* instance, CUgraph graph, unsigned long long flags);
ISOGRID_CC_DRIVER(cuGraphInstantiateWithFlags, CUgraphExec* instance, CUgraph graph,
                  unsigned long long flags);
ISOGRID_CC_DRIVER(cuGraphExecKernelNodeSetParams, CUgraphExec instance, CUgraphNode node,
                  const CUDA_KERNEL_NODE_PARAMS* launch);
ISOGRID_CC_DRIVER(cuGraphExecUpdate, CUgraphExec instance, CUgraph graph, CUgraphExecUpdateResultInfo* info);
ISOGRID_CC_DRIVER(cuGraphUpload, CUgraphExec instance, CUstream stream);
ISOGRID_CC_DRIVER(cuGraphLaunch, CUgraphExec instance, CUstream stream);
ISOGRID_CC_DRIVER(cuGraphExecDestroy, CUgraphExec instance);

#undef ISOGRID_CC_DRIVER
