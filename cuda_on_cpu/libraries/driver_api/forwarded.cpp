// The functions that are the runtime's under another name. Their constants have the same values, and their
// structures the same layouts.

#include <bit>
#include <type_traits>

#include "cuda_profiler_api.h"
#include "libraries/driver_api/contexts.hpp"
#include "libraries/entry_points.hpp"

using namespace isogrid::cc::driver_api;

namespace {

static_assert(sizeof(CUmemPoolProps) == sizeof(cudaMemPoolProps) &&
              sizeof(CUmemcpyAttributes) == sizeof(cudaMemcpyAttributes) &&
              sizeof(CUlaunchAttributeValue) >= sizeof(cudaLaunchAttributeValue));

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_pointer_v<To> || std::is_class_v<To>)
    return std::bit_cast<To>(value);  // NOLINT(bugprone-bitwise-pointer-cast): the types are twins
  else
    return static_cast<To>(value);
}

template <class... Parameters, class... Arguments>
cudaError_t call_converted(cudaError_t (*call)(Parameters...), Arguments... arguments) {
  return call(converted<Parameters>(arguments)...);
}

/// `last` are arguments that only the runtime's function has.
template <Needs needs, auto call, auto... last>
struct Forward {
  template <class... Arguments>
  static CUresult entry(Arguments... arguments) {
    return driver_call(needs, [&] { pass(call_converted(call, arguments..., last...)); });
  }
};

}  // namespace

#define ISOGRID_CC_FORWARD(name, needs, ...) \
  ISOGRID_CC_DEFINE(name, &Forward<Needs::needs, __VA_ARGS__>::entry)

ISOGRID_CC_FORWARD(cuDriverGetVersion, nothing, cudaDriverGetVersion);
ISOGRID_CC_FORWARD(cuGetProcAddress, nothing, cudaGetDriverEntryPointByVersion);
ISOGRID_CC_FORWARD(cuDeviceGetCount, initialization, cudaGetDeviceCount);
ISOGRID_CC_FORWARD(cuDeviceGetPCIBusId, initialization, cudaDeviceGetPCIBusId);
ISOGRID_CC_FORWARD(cuDeviceGetByPCIBusId, initialization, cudaDeviceGetByPCIBusId);
ISOGRID_CC_FORWARD(cuDeviceCanAccessPeer, initialization, cudaDeviceCanAccessPeer);
ISOGRID_CC_FORWARD(cuDeviceGetP2PAttribute, initialization, cudaDeviceGetP2PAttribute);
ISOGRID_CC_FORWARD(cuProfilerStart, context, cudaProfilerStart);
ISOGRID_CC_FORWARD(cuProfilerStop, context, cudaProfilerStop);

ISOGRID_CC_FORWARD(cuCtxGetDevice, context, cudaGetDevice);
ISOGRID_CC_FORWARD(cuCtxSynchronize, context, cudaDeviceSynchronize);
ISOGRID_CC_FORWARD(cuCtxSetLimit, context, cudaDeviceSetLimit);
ISOGRID_CC_FORWARD(cuCtxGetLimit, context, cudaDeviceGetLimit);
ISOGRID_CC_FORWARD(cuCtxSetCacheConfig, context, cudaDeviceSetCacheConfig);
ISOGRID_CC_FORWARD(cuCtxGetCacheConfig, context, cudaDeviceGetCacheConfig);
ISOGRID_CC_FORWARD(cuCtxSetSharedMemConfig, context, cudaDeviceSetSharedMemConfig);
ISOGRID_CC_FORWARD(cuCtxGetSharedMemConfig, context, cudaDeviceGetSharedMemConfig);
ISOGRID_CC_FORWARD(cuCtxGetStreamPriorityRange, context, cudaDeviceGetStreamPriorityRange);
ISOGRID_CC_FORWARD(cuCtxResetPersistingL2Cache, context, cudaCtxResetPersistingL2Cache);

ISOGRID_CC_FORWARD(cuMemGetInfo, context, cudaMemGetInfo);
ISOGRID_CC_FORWARD(cuMemFree, initialization, cudaFree);
ISOGRID_CC_FORWARD(cuMemAllocHost, context, cudaMallocHost);
ISOGRID_CC_FORWARD(cuMemHostAlloc, context, cudaHostAlloc);
ISOGRID_CC_FORWARD(cuMemFreeHost, initialization, cudaFreeHost);
ISOGRID_CC_FORWARD(cuMemHostRegister, context, cudaHostRegister);
ISOGRID_CC_FORWARD(cuMemHostUnregister, initialization, cudaHostUnregister);
ISOGRID_CC_FORWARD(cuMemHostGetDevicePointer, initialization, cudaHostGetDevicePointer);
ISOGRID_CC_FORWARD(cuMemHostGetFlags, initialization, cudaHostGetFlags);
ISOGRID_CC_FORWARD(cuMemPrefetchAsync, initialization, cudaMemPrefetchAsync);
ISOGRID_CC_FORWARD(cuMemAdvise, initialization, cudaMemAdvise);
ISOGRID_CC_FORWARD(cuStreamAttachMemAsync, initialization, cudaStreamAttachMemAsync);

ISOGRID_CC_FORWARD(cuMemAllocAsync, initialization, cudaMallocAsync);
ISOGRID_CC_FORWARD(cuMemAllocFromPoolAsync, initialization, cudaMallocFromPoolAsync);
ISOGRID_CC_FORWARD(cuMemFreeAsync, initialization, cudaFreeAsync);
ISOGRID_CC_FORWARD(cuMemPoolCreate, initialization, cudaMemPoolCreate);
ISOGRID_CC_FORWARD(cuMemPoolDestroy, initialization, cudaMemPoolDestroy);
ISOGRID_CC_FORWARD(cuMemPoolTrimTo, initialization, cudaMemPoolTrimTo);
ISOGRID_CC_FORWARD(cuMemPoolSetAttribute, initialization, cudaMemPoolSetAttribute);
ISOGRID_CC_FORWARD(cuMemPoolGetAttribute, initialization, cudaMemPoolGetAttribute);
ISOGRID_CC_FORWARD(cuMemPoolSetAccess, initialization, cudaMemPoolSetAccess);
ISOGRID_CC_FORWARD(cuMemPoolGetAccess, initialization, cudaMemPoolGetAccess);
ISOGRID_CC_FORWARD(cuDeviceGetDefaultMemPool, initialization, cudaDeviceGetDefaultMemPool);
ISOGRID_CC_FORWARD(cuDeviceGetMemPool, initialization, cudaDeviceGetMemPool);
ISOGRID_CC_FORWARD(cuDeviceSetMemPool, initialization, cudaDeviceSetMemPool);
ISOGRID_CC_FORWARD(cuMemGetDefaultMemPool, initialization, cudaMemGetDefaultMemPool);
ISOGRID_CC_FORWARD(cuMemGetMemPool, initialization, cudaMemGetMemPool);
ISOGRID_CC_FORWARD(cuMemSetMemPool, initialization, cudaMemSetMemPool);

ISOGRID_CC_FORWARD(cuMemcpy, context, cudaMemcpy, cudaMemcpyDefault);
ISOGRID_CC_FORWARD(cuMemcpyHtoD, context, cudaMemcpy, cudaMemcpyHostToDevice);
ISOGRID_CC_FORWARD(cuMemcpyDtoH, context, cudaMemcpy, cudaMemcpyDeviceToHost);
ISOGRID_CC_FORWARD(cuMemcpyDtoD, context, cudaMemcpy, cudaMemcpyDeviceToDevice);
ISOGRID_CC_FORWARD(cuMemcpyBatchAsync, initialization, cudaMemcpyBatchAsync);

ISOGRID_CC_FORWARD(cuArrayDestroy, initialization, cudaFreeArray);
ISOGRID_CC_FORWARD(cuTexObjectDestroy, initialization, cudaDestroyTextureObject);
ISOGRID_CC_FORWARD(cuSurfObjectDestroy, initialization, cudaDestroySurfaceObject);

ISOGRID_CC_FORWARD(cuStreamCreate, context, cudaStreamCreateWithFlags);
ISOGRID_CC_FORWARD(cuStreamCreateWithPriority, context, cudaStreamCreateWithPriority);
ISOGRID_CC_FORWARD(cuStreamDestroy, initialization, cudaStreamDestroy);
ISOGRID_CC_FORWARD(cuStreamGetFlags, initialization, cudaStreamGetFlags);
ISOGRID_CC_FORWARD(cuStreamGetPriority, initialization, cudaStreamGetPriority);
ISOGRID_CC_FORWARD(cuStreamGetId, initialization, cudaStreamGetId);
ISOGRID_CC_FORWARD(cuStreamGetDevice, initialization, cudaStreamGetDevice);
ISOGRID_CC_FORWARD(cuStreamSetAttribute, initialization, cudaStreamSetAttribute);
ISOGRID_CC_FORWARD(cuStreamGetAttribute, initialization, cudaStreamGetAttribute);
ISOGRID_CC_FORWARD(cuStreamCopyAttributes, initialization, cudaStreamCopyAttributes);
ISOGRID_CC_FORWARD(cuStreamSynchronize, initialization, cudaStreamSynchronize);
ISOGRID_CC_FORWARD(cuStreamQuery, initialization, cudaStreamQuery);
ISOGRID_CC_FORWARD(cuStreamWaitEvent, initialization, cudaStreamWaitEvent);
ISOGRID_CC_FORWARD(cuStreamAddCallback, initialization, cudaStreamAddCallback);
ISOGRID_CC_FORWARD(cuLaunchHostFunc, initialization, cudaLaunchHostFunc);
ISOGRID_CC_FORWARD(cuEventCreate, context, cudaEventCreateWithFlags);
ISOGRID_CC_FORWARD(cuEventDestroy, initialization, cudaEventDestroy);
ISOGRID_CC_FORWARD(cuEventRecord, initialization, cudaEventRecord);
ISOGRID_CC_FORWARD(cuEventRecordWithFlags, initialization, cudaEventRecordWithFlags);
ISOGRID_CC_FORWARD(cuEventSynchronize, initialization, cudaEventSynchronize);
ISOGRID_CC_FORWARD(cuEventQuery, initialization, cudaEventQuery);
ISOGRID_CC_FORWARD(cuEventElapsedTime, initialization, cudaEventElapsedTime);

ISOGRID_CC_FORWARD(cuModuleUnload, initialization, cudaLibraryUnload);
ISOGRID_CC_FORWARD(cuModuleGetFunction, initialization, cudaLibraryGetKernel);
ISOGRID_CC_FORWARD(cuModuleGetFunctionCount, initialization, cudaLibraryGetKernelCount);
ISOGRID_CC_FORWARD(cuModuleEnumerateFunctions, initialization, cudaLibraryEnumerateKernels);
ISOGRID_CC_FORWARD(cuModuleGetGlobal, initialization, cudaLibraryGetGlobal);
ISOGRID_CC_FORWARD(cuLibraryLoadData, initialization, cudaLibraryLoadData);
ISOGRID_CC_FORWARD(cuLibraryLoadFromFile, initialization, cudaLibraryLoadFromFile);
ISOGRID_CC_FORWARD(cuLibraryUnload, initialization, cudaLibraryUnload);
ISOGRID_CC_FORWARD(cuLibraryGetKernel, initialization, cudaLibraryGetKernel);
ISOGRID_CC_FORWARD(cuLibraryGetKernelCount, initialization, cudaLibraryGetKernelCount);
ISOGRID_CC_FORWARD(cuLibraryEnumerateKernels, initialization, cudaLibraryEnumerateKernels);
ISOGRID_CC_FORWARD(cuLibraryGetGlobal, initialization, cudaLibraryGetGlobal);
ISOGRID_CC_FORWARD(cuLibraryGetManaged, initialization, cudaLibraryGetManaged);

ISOGRID_CC_FORWARD(cuKernelGetFunction, initialization, cudaGetFuncBySymbol);
ISOGRID_CC_FORWARD(cuKernelGetName, initialization, cudaFuncGetName);
ISOGRID_CC_FORWARD(cuKernelGetParamInfo, initialization, cudaFuncGetParamInfo);
ISOGRID_CC_FORWARD(cuFuncLoad, initialization, cudaFuncSetCacheConfig, cudaFuncCachePreferNone);
ISOGRID_CC_FORWARD(cuFuncGetName, initialization, cudaFuncGetName);
ISOGRID_CC_FORWARD(cuFuncGetParamInfo, initialization, cudaFuncGetParamInfo);
ISOGRID_CC_FORWARD(cuFuncSetAttribute, initialization, cudaFuncSetAttribute);
ISOGRID_CC_FORWARD(cuFuncSetCacheConfig, initialization, cudaFuncSetCacheConfig);
ISOGRID_CC_FORWARD(cuFuncSetSharedMemConfig, initialization, cudaFuncSetSharedMemConfig);
ISOGRID_CC_FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessor, initialization,
                   cudaOccupancyMaxActiveBlocksPerMultiprocessor);
ISOGRID_CC_FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, initialization,
                   cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);
ISOGRID_CC_FORWARD(cuOccupancyAvailableDynamicSMemPerBlock, initialization,
                   cudaOccupancyAvailableDynamicSMemPerBlock);

ISOGRID_CC_FORWARD(cuStreamBeginCapture, initialization, cudaStreamBeginCapture);
ISOGRID_CC_FORWARD(cuStreamBeginCaptureToGraph, initialization, cudaStreamBeginCaptureToGraph);
ISOGRID_CC_FORWARD(cuStreamEndCapture, initialization, cudaStreamEndCapture);
ISOGRID_CC_FORWARD(cuStreamIsCapturing, initialization, cudaStreamIsCapturing);
ISOGRID_CC_FORWARD(cuStreamGetCaptureInfo, initialization, cudaStreamGetCaptureInfo);
ISOGRID_CC_FORWARD(cuStreamUpdateCaptureDependencies, initialization, cudaStreamUpdateCaptureDependencies);
ISOGRID_CC_FORWARD(cuThreadExchangeStreamCaptureMode, initialization, cudaThreadExchangeStreamCaptureMode);
ISOGRID_CC_FORWARD(cuGraphCreate, initialization, cudaGraphCreate);
ISOGRID_CC_FORWARD(cuGraphClone, initialization, cudaGraphClone);
ISOGRID_CC_FORWARD(cuGraphDestroy, initialization, cudaGraphDestroy);
ISOGRID_CC_FORWARD(cuGraphDestroyNode, initialization, cudaGraphDestroyNode);
ISOGRID_CC_FORWARD(cuGraphAddHostNode, initialization, cudaGraphAddHostNode);
ISOGRID_CC_FORWARD(cuGraphAddEmptyNode, initialization, cudaGraphAddEmptyNode);
ISOGRID_CC_FORWARD(cuGraphAddChildGraphNode, initialization, cudaGraphAddChildGraphNode);
ISOGRID_CC_FORWARD(cuGraphAddEventRecordNode, initialization, cudaGraphAddEventRecordNode);
ISOGRID_CC_FORWARD(cuGraphAddEventWaitNode, initialization, cudaGraphAddEventWaitNode);
ISOGRID_CC_FORWARD(cuGraphAddDependencies, initialization, cudaGraphAddDependencies);
ISOGRID_CC_FORWARD(cuGraphRemoveDependencies, initialization, cudaGraphRemoveDependencies);
ISOGRID_CC_FORWARD(cuGraphGetNodes, initialization, cudaGraphGetNodes);
ISOGRID_CC_FORWARD(cuGraphGetRootNodes, initialization, cudaGraphGetRootNodes);
ISOGRID_CC_FORWARD(cuGraphGetEdges, initialization, cudaGraphGetEdges);
ISOGRID_CC_FORWARD(cuGraphNodeGetType, initialization, cudaGraphNodeGetType);
ISOGRID_CC_FORWARD(cuGraphKernelNodeSetAttribute, initialization, cudaGraphKernelNodeSetAttribute);
ISOGRID_CC_FORWARD(cuGraphDebugDotPrint, initialization, cudaGraphDebugDotPrint);
ISOGRID_CC_FORWARD(cuGraphInstantiate, initialization, cudaGraphInstantiate);
ISOGRID_CC_FORWARD(cuGraphInstantiateWithFlags, initialization, cudaGraphInstantiate);
ISOGRID_CC_FORWARD(cuGraphExecUpdate, initialization, cudaGraphExecUpdate);
ISOGRID_CC_FORWARD(cuGraphUpload, initialization, cudaGraphUpload);
ISOGRID_CC_FORWARD(cuGraphLaunch, initialization, cudaGraphLaunch);
ISOGRID_CC_FORWARD(cuGraphExecDestroy, initialization, cudaGraphExecDestroy);
