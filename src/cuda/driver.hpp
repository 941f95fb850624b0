#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string>

// The library calls NVIDIA's driver, which it loads on first use, and not the CUDA runtime. So it holds no
// code of NVIDIA's, and starts on a machine that has neither a toolkit nor a driver.
namespace isogrid::detail {

/// Each function, with the CUDA version that introduced the form in which it is called here.
#define ISOGRID_DRIVER_FUNCTIONS(X)           \
  X(cuCtxGetCurrent, 4000)                    \
  X(cuCtxGetDevice, 2000)                     \
  X(cuCtxGetId, 12000)                        \
  X(cuCtxPopCurrent, 4000)                    \
  X(cuCtxPushCurrent, 4000)                   \
  X(cuCtxSetCurrent, 4000)                    \
  X(cuCtxSynchronize, 2000)                   \
  X(cuDeviceGetAttribute, 2000)               \
  X(cuDeviceGetCount, 2000)                   \
  X(cuDevicePrimaryCtxRetain, 7000)           \
  X(cuEventCreate, 2000)                      \
  X(cuEventDestroy, 4000)                     \
  X(cuEventElapsedTime, 2000)                 \
  X(cuEventQuery, 2000)                       \
  X(cuEventRecord, 2000)                      \
  X(cuEventSynchronize, 2000)                 \
  X(cuGetErrorName, 6000)                     \
  X(cuGetErrorString, 6000)                   \
  X(cuGraphRetainUserObject, 11030)           \
  X(cuInit, 2000)                             \
  X(cuKernelGetFunction, 12000)               \
  X(cuKernelSetAttribute, 12000)              \
  X(cuLaunchKernel, 4000)                     \
  X(cuLaunchKernelEx, 11060)                  \
  X(cuLibraryGetKernel, 12000)                \
  X(cuLibraryLoadData, 12000)                 \
  X(cuMemAllocFromPoolAsync, 11020)           \
  X(cuMemAllocManaged, 6000)                  \
  X(cuMemFree, 3020)                          \
  X(cuMemFreeAsync, 11020)                    \
  X(cuMemFreeHost, 2000)                      \
  X(cuMemGetInfo, 3020)                       \
  X(cuMemHostAlloc, 2020)                     \
  X(cuMemPoolCreate, 11020)                   \
  X(cuMemPoolSetAttribute, 11020)             \
  X(cuMemcpy2DAsync, 3020)                    \
  X(cuMemcpy3DPeerAsync, 4000)                \
  X(cuMemcpyAsync, 4000)                      \
  X(cuMemsetD8Async, 3020)                    \
  X(cuPointerGetAttributes, 7000)             \
  X(cuStreamCreate, 2000)                     \
  X(cuStreamDestroy, 4000)                    \
  X(cuStreamGetCaptureInfo, 11030)            \
  X(cuStreamGetCtx, 9020)                     \
  X(cuStreamGetId, 12000)                     \
  X(cuStreamIsCapturing, 10000)               \
  X(cuStreamSynchronize, 2000)                \
  X(cuStreamWaitEvent, 3020)                  \
  X(cuThreadExchangeStreamCaptureMode, 10010) \
  X(cuUserObjectCreate, 11030)                \
  X(cuUserObjectRelease, 11030)

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member
#define ISOGRID_DECLARE(name, version) PFN_##name##_v##version name = nullptr;
  ISOGRID_DRIVER_FUNCTIONS(ISOGRID_DECLARE)
#undef ISOGRID_DECLARE

  int version = 0, gpus = 0;
  /// Why there is no GPU, and what to do about it. Nothing above may be used unless this is empty.
  std::string problem;
};

const Driver& driver();

inline CUdeviceptr device_pointer(const void* address) { return reinterpret_cast<CUdeviceptr>(address); }

}  // namespace isogrid::detail
