#pragma once

// The C++ forms of the runtime's functions: typed pointers, symbols by reference and kernels by name.
// They are static, since files that differ in their default stream must not share a copy.

#include "channels.hpp"
#include "graphs.h"
#include "modules.h"

namespace isogrid {
namespace cc {

// These take functions, and const or volatile data, alike.
template <class T>
void** untyped(T** pointer) {
  return (void**)pointer;
}
template <class T>
const void* address_in(T* pointer) {
  return (const void*)pointer;
}

/// Naming the parameters' types converts the arguments to them.
template <class... Parameters>
static inline cudaError_t launch_with(const cudaLaunchConfig_t* config, const void* kernel,
                                      Parameters... values) {
  void* arguments[] = {(void*)__builtin_addressof(values)..., nullptr};
  return cudaLaunchKernelExC(config, kernel, arguments);
}

}  // namespace cc
}  // namespace isogrid

template <class T>
static inline cudaError_t cudaMalloc(T** memory, size_t bytes) {
  return cudaMalloc(isogrid::cc::untyped(memory), bytes);
}
template <class T>
static inline cudaError_t cudaMallocPitch(T** memory, size_t* pitch, size_t row_bytes, size_t rows) {
  return cudaMallocPitch(isogrid::cc::untyped(memory), pitch, row_bytes, rows);
}
template <class T>
static inline cudaError_t cudaMallocManaged(T** memory, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(isogrid::cc::untyped(memory), bytes, flags);
}
template <class T>
static inline cudaError_t cudaHostAlloc(T** memory, size_t bytes, unsigned flags) {
  return cudaHostAlloc(isogrid::cc::untyped(memory), bytes, flags);
}
template <class T>
static inline cudaError_t cudaMallocHost(T** memory, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(memory, bytes, flags);
}
template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T** on_device, void* on_host, unsigned flags) {
  return cudaHostGetDevicePointer(isogrid::cc::untyped(on_device), on_host, flags);
}
template <class T>
static inline cudaError_t cudaMallocAsync(T** memory, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(isogrid::cc::untyped(memory), bytes, stream);
}
template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T** memory, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
  return cudaMallocFromPoolAsync(isogrid::cc::untyped(memory), bytes, pool, stream);
}
template <class T>
static inline cudaError_t cudaMallocAsync(T** memory, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(memory, bytes, pool, stream);
}
template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T* memory, size_t bytes = 0,
                                                   unsigned flags = cudaMemAttachSingle) {
  return cudaStreamAttachMemAsync(stream, (void*)memory, bytes, flags);
}

template <class To, class From>
static inline cudaError_t cudaMemcpyBatchAsync(To* const* to, From* const* from, const size_t* bytes,
                                               size_t count, cudaMemcpyAttributes* attributes,
                                               size_t* first_copies, size_t attribute_count,
                                               cudaStream_t stream = nullptr) {
  return cudaMemcpyBatchAsync((void* const*)to, (const void* const*)from, bytes, count, attributes,
                              first_copies, attribute_count, stream);
}
template <class To, class From>
static inline cudaError_t cudaMemcpyBatchAsync(To* const* to, From* const* from, const size_t* bytes,
                                               size_t count, cudaMemcpyAttributes attributes,
                                               cudaStream_t stream = nullptr) {
  size_t first = 0;
  return cudaMemcpyBatchAsync(to, from, bytes, count, &attributes, &first, 1, stream);
}

#define ISOGRID_CC_FOR_RANGES(name)                                                                         \
  template <class T>                                                                                        \
  static inline cudaError_t name(T** ranges, size_t* bytes, size_t count, cudaMemLocation* locations,       \
                                 size_t* first_ranges, size_t location_count, unsigned long long flags,     \
                                 cudaStream_t stream) {                                                     \
    return name(isogrid::cc::untyped(ranges), bytes, count, locations, first_ranges, location_count, flags, \
                stream);                                                                                    \
  }                                                                                                         \
  template <class T>                                                                                        \
  static inline cudaError_t name(T** ranges, size_t* bytes, size_t count, cudaMemLocation location,         \
                                 unsigned long long flags, cudaStream_t stream) {                           \
    size_t first = 0;                                                                                       \
    return name(ranges, bytes, count, &location, &first, 1, flags, stream);                                 \
  }

ISOGRID_CC_FOR_RANGES(cudaMemPrefetchBatchAsync)
ISOGRID_CC_FOR_RANGES(cudaMemDiscardAndPrefetchBatchAsync)

#undef ISOGRID_CC_FOR_RANGES

template <class T>
static inline cudaError_t cudaLibraryGetGlobal(T** address, size_t* bytes, cudaLibrary_t library,
                                               const char* name) {
  return cudaLibraryGetGlobal(isogrid::cc::untyped(address), bytes, library, name);
}
template <class T>
static inline cudaError_t cudaLibraryGetManaged(T** address, size_t* bytes, cudaLibrary_t library,
                                                const char* name) {
  return cudaLibraryGetManaged(isogrid::cc::untyped(address), bytes, library, name);
}

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, T* owned, unsigned references,
                                               unsigned flags) {
  return cudaUserObjectCreate(
      object, owned, [](void* data) { delete static_cast<T*>(data); }, references, flags);
}

static inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

#define ISOGRID_CC_SYMBOL isogrid::cc::address_in(__builtin_addressof(symbol))

template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(ISOGRID_CC_SYMBOL, from, bytes, offset, kind);
}
template <class T>
static inline cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync(ISOGRID_CC_SYMBOL, from, bytes, offset, kind, stream);
}
template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, ISOGRID_CC_SYMBOL, bytes, offset, kind);
}
template <class T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, ISOGRID_CC_SYMBOL, bytes, offset, kind, stream);
}
template <class T>
static inline cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return cudaGetSymbolAddress(address, ISOGRID_CC_SYMBOL);
}
template <class T>
static inline cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return cudaGetSymbolSize(bytes, ISOGRID_CC_SYMBOL);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                         const cudaGraphNode_t* after, size_t count,
                                                         const T& symbol, const void* from, size_t bytes,
                                                         size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count, ISOGRID_CC_SYMBOL, from, bytes, offset,
                                        kind);
}
template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                           const cudaGraphNode_t* after, size_t count,
                                                           void* to, const T& symbol, size_t bytes,
                                                           size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, ISOGRID_CC_SYMBOL, bytes, offset,
                                          kind);
}
template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T& symbol,
                                                               const void* from, size_t bytes, size_t offset,
                                                               cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsToSymbol(node, ISOGRID_CC_SYMBOL, from, bytes, offset, kind);
}
template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                                 const T& symbol, size_t bytes, size_t offset,
                                                                 cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, ISOGRID_CC_SYMBOL, bytes, offset, kind);
}
template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t instance,
                                                                   cudaGraphNode_t node, const T& symbol,
                                                                   const void* from, size_t bytes,
                                                                   size_t offset, cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsToSymbol(instance, node, ISOGRID_CC_SYMBOL, from, bytes, offset,
                                                  kind);
}
template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t instance,
                                                                     cudaGraphNode_t node, void* to,
                                                                     const T& symbol, size_t bytes,
                                                                     size_t offset, cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsFromSymbol(instance, node, to, ISOGRID_CC_SYMBOL, bytes, offset,
                                                    kind);
}

#undef ISOGRID_CC_SYMBOL

template <class Kernel>
static inline cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 blocks, dim3 threads, void** arguments,
                                           size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(isogrid::cc::address_in(kernel), blocks, threads, arguments, shared_bytes, stream);
}
template <class Kernel>
static inline cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 blocks, dim3 threads,
                                                      void** arguments, size_t shared_bytes = 0,
                                                      cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel(isogrid::cc::address_in(kernel), blocks, threads, arguments,
                                     shared_bytes, stream);
}
template <class... Parameters, class... Values>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                                             Values&&... values) {
  return isogrid::cc::launch_with<Parameters...>(config, isogrid::cc::address_in(kernel),
                                                 static_cast<Values&&>(values)...);
}
template <class... Values>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, cudaKernel_t kernel,
                                             Values... values) {
  return isogrid::cc::launch_with<Values...>(config, kernel, values...);
}

template <class Kernel>
static inline cudaError_t cudaGetKernel(cudaKernel_t* handle, Kernel* kernel) {
  return cudaGetKernel(handle, isogrid::cc::address_in(kernel));
}
template <class Kernel>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, isogrid::cc::address_in(kernel));
}
template <class Kernel>
static inline cudaError_t cudaFuncGetName(const char** name, Kernel* kernel) {
  return cudaFuncGetName(name, isogrid::cc::address_in(kernel));
}
template <class Kernel>
static inline cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(isogrid::cc::address_in(kernel), attribute, value);
}
template <class Kernel>
static inline cudaError_t cudaFuncSetCacheConfig(Kernel* kernel, cudaFuncCache config) {
  return cudaFuncSetCacheConfig(isogrid::cc::address_in(kernel), config);
}
template <class Kernel>
static inline cudaError_t cudaFuncSetSharedMemConfig(Kernel* kernel, cudaSharedMemConfig config) {
  return cudaFuncSetSharedMemConfig(isogrid::cc::address_in(kernel), config);
}

template <class Kernel>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel,
                                                                        int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, isogrid::cc::address_in(kernel), threads,
                                                       shared_bytes);
}
template <class Kernel>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel kernel,
                                                                                 int threads,
                                                                                 size_t shared_bytes,
                                                                                 unsigned flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, isogrid::cc::address_in(kernel),
                                                                threads, shared_bytes, flags);
}
template <class Kernel>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, Kernel* kernel,
                                                                    int blocks, int threads) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, isogrid::cc::address_in(kernel), blocks,
                                                   threads);
}

template <class Kernel>
static inline cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, Kernel* kernel,
                                                         const cudaLaunchConfig_t* config) {
  return cudaOccupancyMaxActiveClusters(clusters, isogrid::cc::address_in(kernel), config);
}
template <class Kernel>
static inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, Kernel* kernel,
                                                               const cudaLaunchConfig_t* config) {
  return cudaOccupancyMaxPotentialClusterSize(blocks, isogrid::cc::address_in(kernel), config);
}

/// Finds the largest block among those that keep most threads resident.
template <class SharedBytesOfBlock, class Kernel>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int* full_grid, int* threads, Kernel kernel, SharedBytesOfBlock shared_bytes, int limit = 0,
    unsigned flags = 0) {
  if (!full_grid || !threads) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
  if (limit == 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  int best_blocks = 0, best_size = 0, multiprocessors = 0;
  for (int size = limit; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    if (const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, kernel, size, shared_bytes(size), flags))
      return error;
    if (blocks * size <= best_blocks * best_size) continue;
    best_blocks = blocks;
    best_size = size;
  }
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  *full_grid = best_blocks * multiprocessors;
  *threads = best_size;
  return cudaSuccess;
}
template <class SharedBytesOfBlock, class Kernel>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* full_grid, int* threads,
                                                                         Kernel kernel,
                                                                         SharedBytesOfBlock shared_bytes,
                                                                         int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(full_grid, threads, kernel, shared_bytes,
                                                                 limit);
}
template <class Kernel>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* full_grid, int* threads,
                                                                      Kernel kernel, size_t shared_bytes = 0,
                                                                      int limit = 0, unsigned flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      full_grid, threads, kernel, [shared_bytes](int) { return shared_bytes; }, limit, flags);
}
template <class Kernel>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* full_grid, int* threads, Kernel kernel,
                                                             size_t shared_bytes = 0, int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(full_grid, threads, kernel, shared_bytes, limit);
}
