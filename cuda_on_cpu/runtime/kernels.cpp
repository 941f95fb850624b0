#include "runtime/kernels.hpp"

#include <algorithm>
#include <mutex>
#include <span>

#include "launch/launch.hpp"
#include "launch/registry.hpp"
#include "runtime/properties.hpp"
#include "runtime/streams.hpp"

namespace isogrid::cc::runtime {

namespace {

/// What cudaFuncSetAttribute has changed.
struct Settings {
  int max_dynamic_shared = -1;
  int carveout = cudaSharedmemCarveoutDefault;
};

struct AllSettings {
  std::mutex mutex;  ///< Libraries are unloaded out of turn.
  std::unordered_map<const void*, Settings> by_address;
};

Settings& settings_of(const Kernel& kernel) {
  const std::scoped_lock lock{lasting<AllSettings>().mutex};
  return lasting<AllSettings>().by_address[kernel.address];
}

struct KernelLaunch {
  KernelLaunch(const Kernel& own_kernel, const LaunchShape& own_shape, void* const* values,
               bool is_cooperative)
      : kernel(own_kernel), shape(own_shape), arguments(own_kernel, values), cooperative(is_cooperative) {}

  void run(engine::Stream stream, const LetOthersAct& let_others_act) const {
    if (device_has_faulted()) return;
    const Fault fault = run_grid(kernel, shape, arguments.pointers(), stream, cooperative, let_others_act);
    note_fault(static_cast<cudaError_t>(fault));
  }

  const Kernel& kernel;
  LaunchShape shape;
  Arguments arguments;
  bool cooperative;
};

void enqueue(const std::shared_ptr<const KernelLaunch>& launch, Queue& queue) {
  if (!may_wait(launch->kernel)) {
    queue.push_brief([launch](engine::Stream stream) { launch->run(stream, nullptr); }, &launch->kernel);
    return;
  }
  const auto run = [launch, stream = queue.name()](const LetOthersAct& let_others_act) {
    launch->run(stream, let_others_act);
  };
  queue.push({Job::Kind::waiting_kernel, run, &launch->kernel});
}

const Kernel& kernel_at(const void* address) {
  require(address != nullptr, cudaErrorInvalidDeviceFunction);
  const Kernel* const kernel = find_kernel(address);
  if (kernel == nullptr) refuse(cudaErrorInvalidResourceHandle);
  return *kernel;
}

int max_threads(const Kernel& kernel) {
  const int of_device = properties().maxThreadsPerBlock;
  return kernel.max_threads > 0 ? std::min(kernel.max_threads, of_device) : of_device;
}

/// What the kernel's own shared variables leave of a limit.
std::size_t left_of(std::size_t limit, const Kernel& kernel) {
  return limit - std::min(limit, static_shared_bytes(kernel));
}

std::size_t max_dynamic_shared(const Kernel& kernel) {
  const int chosen = settings_of(kernel).max_dynamic_shared;
  return chosen >= 0 ? chosen : left_of(properties().sharedMemPerBlock, kernel);
}

constexpr std::size_t shared_granule = 128;

int resident_blocks(const Kernel& kernel, int threads, std::size_t dynamic_shared) {
  const cudaDeviceProp& p = properties();
  require(threads > 0);
  if (threads > p.maxThreadsPerBlock || dynamic_shared > max_dynamic_shared(kernel)) return 0;
  const std::size_t shared =
      round_up(static_shared_bytes(kernel) + dynamic_shared + p.reservedSharedMemPerBlock, shared_granule);
  return std::min({p.maxBlocksPerMultiProcessor,
                   p.maxThreadsPerMultiProcessor / static_cast<int>(round_up(threads, p.warpSize)),
                   static_cast<int>(p.sharedMemPerMultiprocessor / shared)});
}

std::uint64_t count_within(dim3 extents, const int (&limits)[3]) {
  const auto fits = [](unsigned extent, int limit) {
    return extent > 0 && std::cmp_less_equal(extent, limit);
  };
  require(fits(extents.x, limits[0]) && fits(extents.y, limits[1]) && fits(extents.z, limits[2]));
  return std::uint64_t{extents.x} * extents.y * extents.z;
}

Work launch_work(const Kernel& kernel, const LaunchShape& shape, void* const* arguments, bool cooperative) {
  const std::uint64_t blocks = count_within(shape.blocks, properties().maxGridSize);
  const auto threads = static_cast<int>(count_within(shape.threads, properties().maxThreadsDim));
  require(kernel.code != nullptr, cudaErrorInvalidDeviceFunction);
  require(threads <= max_threads(kernel) && shape.dynamic_shared_bytes <= max_dynamic_shared(kernel));
  require(arguments != nullptr || kernel.parameter_count == 0);
  if (cooperative)
    require(std::cmp_less_equal(blocks, resident_blocks(kernel, threads, shape.dynamic_shared_bytes) *
                                            properties().multiProcessorCount),
            cudaErrorCooperativeLaunchTooLarge);
  auto launch = std::make_shared<const KernelLaunch>(kernel, shape, arguments, cooperative);
  return {cudaGraphNodeTypeKernel, [launch = std::move(launch)](Queue& queue) { enqueue(launch, queue); }};
}

}  // namespace

Work launch_work(const void* kernel, const LaunchShape& shape, void* const* arguments, bool cooperative) {
  return launch_work(kernel_at(kernel), shape, arguments, cooperative);
}

void forget_settings(const Kernel& kernel) {
  const std::scoped_lock lock{lasting<AllSettings>().mutex};
  lasting<AllSettings>().by_address.erase(kernel.address);
}

void reset_kernels() {
  const std::scoped_lock lock{lasting<AllSettings>().mutex};
  lasting<AllSettings>().by_address.clear();
}

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

void isogrid::cc::submit_launch(const Kernel& kernel, const LaunchShape& shape, void* const* arguments) {
  with_device([&] { stream_at(shape.stream).submit(launch_work(kernel, shape, arguments, false)); });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return with_device([&] {
    stream_at(stream).submit(launch_work(kernel, {blocks, threads, shared_bytes, stream}, arguments));
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return with_device([&] {
    stream_at(stream).submit(launch_work(kernel, {blocks, threads, shared_bytes, stream}, arguments, true));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return with_device([&] {
    const auto& [blocks, threads, shared_bytes, stream, attributes, attribute_count] = at(config);
    require(attributes != nullptr || attribute_count == 0);
    bool cooperative = false;
    for (const auto& [id, value] : std::span{attributes, attribute_count}) {
      if (id == cudaLaunchAttributeCooperative) cooperative = value.cooperative != 0;
      if (id == cudaLaunchAttributeClusterDimension)
        require(value.clusterDim.x * value.clusterDim.y * value.clusterDim.z <= 1, cudaErrorNotSupported);
    }
    stream_at(stream).submit(
        launch_work(kernel, {blocks, threads, shared_bytes, stream}, arguments, cooperative));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return with_device([&] {
    const auto& record = kernel_at(kernel);
    at(attributes) = {
        .sharedSizeBytes = static_shared_bytes(record),
        .constSizeBytes = 0,
        .localSizeBytes = 0,
        .maxThreadsPerBlock = max_threads(record),
        .numRegs = properties().regsPerMultiprocessor / properties().maxThreadsPerMultiProcessor,
        .ptxVersion = record.architecture,
        .binaryVersion = record.architecture,
        .cacheModeCA = 0,
        .maxDynamicSharedSizeBytes = static_cast<int>(max_dynamic_shared(record)),
        .preferredShmemCarveout = settings_of(record).carveout,
    };
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return with_device([&] { at(name) = kernel_at(kernel).name; });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
  return with_device([&] {
    const auto& record = kernel_at(kernel);
    require(std::cmp_less(index, record.parameter_count));
    std::size_t end = 0;
    for (const auto& parameter : std::span{record.parameters, index + 1})
      end = round_up(end, parameter.alignment) + parameter.bytes;
    at(offset) = end - record.parameters[index].bytes;
    if (bytes) *bytes = record.parameters[index].bytes;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return with_device([&] {
    const auto& record = kernel_at(kernel);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && std::cmp_less_equal(value, left_of(properties().sharedMemPerBlockOptin, record)));
      settings_of(record).max_dynamic_shared = value;
    } else {
      require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100);
      settings_of(record).carveout = value;
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache) {
  return with_device([&] { kernel_at(kernel); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig) {
  return with_device([&] { kernel_at(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes, 0);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  return with_device([&] {
    require(flags <= cudaOccupancyDisableCachingOverride);
    at(blocks) = resident_blocks(kernel_at(kernel), threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel, int blocks,
                                                      int threads) {
  return with_device([&] {
    const auto& record = kernel_at(kernel);
    require(blocks > 0 && blocks <= resident_blocks(record, threads, 0));
    const std::size_t share =
        properties().sharedMemPerMultiprocessor / blocks / shared_granule * shared_granule;
    at(shared_bytes) =
        std::min(max_dynamic_shared(record), left_of(share - properties().reservedSharedMemPerBlock, record));
  });
}
