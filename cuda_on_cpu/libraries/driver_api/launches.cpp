// Modules, what can be asked of a function, and launches.

#include <array>
#include <cstring>
#include <span>

#include "cuda_runtime.h"
#include "libraries/driver_api/contexts.hpp"
#include "runtime/modules.hpp"
#include "runtime/packed_launches.hpp"
#include "runtime/streams.hpp"

using namespace isogrid::cc::driver_api;

namespace {

CUlibrary* as_library(CUmodule* module) { return reinterpret_cast<CUlibrary*>(module); }

std::vector<cudaLaunchAttribute> attributes_in(const CUlaunchConfig& config) {
  require(config.attrs != nullptr || config.numAttrs == 0);
  std::vector<cudaLaunchAttribute> attributes;
  for (const auto& [id, value] : std::span{config.attrs, config.numAttrs}) {
    attributes.emplace_back().id = static_cast<cudaLaunchAttributeID>(id);
    std::memcpy(&attributes.back().val, &value, sizeof(cudaLaunchAttributeValue));
  }
  return attributes;
}

/// For a structure with the driver API's names for a launch's shape.
template <class Shape>
cudaKernelNodeParams launch_of(void* kernel, const Shape& p, void** arguments, void** extra) {
  return {kernel,
          {p.gridDimX, p.gridDimY, p.gridDimZ},
          {p.blockDimX, p.blockDimY, p.blockDimZ},
          p.sharedMemBytes,
          arguments,
          extra};
}

CUresult with_node(const CUDA_KERNEL_NODE_PARAMS* given,
                   isogrid::detail::FunctionRef<cudaError_t(const cudaKernelNodeParams*)> call) {
  return driver_call(Needs::initialization, [&] {
    void* const kernel = at(given).func != nullptr ? static_cast<void*>(given->func) : given->kern;
    const cudaKernelNodeParams launch = launch_of(kernel, *given, given->kernelParams, given->extra);
    pass(call(&launch));
  });
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return driver_call(Needs::context, [&] {
    pass(cudaLibraryLoadFromFile(as_library(module), path, nullptr, nullptr, 0, nullptr, nullptr, 0));
  });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options,
                            void** values) {
  return driver_call(Needs::context, [&] {
    pass(cudaLibraryLoadData(as_library(module), image, reinterpret_cast<cudaJitOption*>(options), values,
                             count, nullptr, nullptr, 0));
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return driver_call(Needs::initialization, [&] { at(mode) = CU_MODULE_EAGER_LOADING; });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return with_device(Needs::context, [&] { at(as_library(module)) = &module_at(library); });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return with_device(Needs::initialization, [&] { at(library) = &module_holding(kernel); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return with_device(Needs::initialization, [&] { at(as_library(module)) = &module_holding(function); });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return driver_call(Needs::initialization, [&] {
    cudaFuncAttributes a{};
    pass(cudaFuncGetAttributes(&a, function));
    const std::array<int, CU_FUNC_ATTRIBUTE_MAX> by_attribute{a.maxThreadsPerBlock,
                                                              static_cast<int>(a.sharedSizeBytes),
                                                              static_cast<int>(a.constSizeBytes),
                                                              static_cast<int>(a.localSizeBytes),
                                                              a.numRegs,
                                                              a.ptxVersion,
                                                              a.binaryVersion,
                                                              a.cacheModeCA,
                                                              a.maxDynamicSharedSizeBytes,
                                                              a.preferredShmemCarveout,
                                                              a.clusterDimMustBeSet,
                                                              a.requiredClusterWidth,
                                                              a.requiredClusterHeight,
                                                              a.requiredClusterDepth,
                                                              a.nonPortableClusterSizeAllowed,
                                                              a.clusterSchedulingPolicyPreference};
    require(attribute < by_attribute.size());
    at(value) = by_attribute[attribute];
  });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  return device != 0 ? CUDA_ERROR_INVALID_DEVICE
                     : cuFuncGetAttribute(value, attribute, reinterpret_cast<CUfunction>(kernel));
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  return device != 0 ? CUDA_ERROR_INVALID_DEVICE
                     : cuFuncSetAttribute(reinterpret_cast<CUfunction>(kernel), attribute, value);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  return with_device(
      config != nullptr && config->hStream != nullptr ? Needs::initialization : Needs::context, [&] {
        stream_at(at(config).hStream)
            .submit(launch_work({launch_of(function, *config, arguments, extra), attributes_in(*config)}));
      });
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                        unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  const CUlaunchConfig config{blocks_x,  blocks_y,     blocks_z, threads_x, threads_y,
                              threads_z, shared_bytes, stream,   nullptr,   0};
  return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned blocks_x, unsigned blocks_y,
                                   unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                                   unsigned threads_z, unsigned shared_bytes, CUstream stream,
                                   void** arguments) {
  CUlaunchAttribute cooperative{CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {}};
  cooperative.value.cooperative = 1;
  const CUlaunchConfig config{blocks_x,  blocks_y,     blocks_z, threads_x,    threads_y,
                              threads_z, shared_bytes, stream,   &cooperative, 1};
  return cuLaunchKernelEx(&config, function, arguments, nullptr);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* full_grid, int* threads, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                          int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(full_grid, threads, function, shared_bytes_of,
                                                   shared_bytes, limit, 0);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* full_grid, int* threads, CUfunction function,
                                                   CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                                   int limit, unsigned flags) {
  return driver_call(Needs::initialization, [&] {
    const auto of_block = [&](int size) {
      return shared_bytes_of != nullptr ? shared_bytes_of(size) : shared_bytes;
    };
    pass(cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(full_grid, threads, function, of_block,
                                                                 limit, flags));
  });
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* launch) {
  return with_node(launch,
                   [&](const auto* same) { return cudaGraphAddKernelNode(node, graph, after, count, same); });
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* launch) {
  return with_node(launch, [&](const auto* same) { return cudaGraphKernelNodeSetParams(node, same); });
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec instance, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  return with_node(launch,
                   [&](const auto* same) { return cudaGraphExecKernelNodeSetParams(instance, node, same); });
}
