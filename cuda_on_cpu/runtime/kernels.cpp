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
  dim3 cluster{0, 0, 0};
  bool allows_large_clusters = false;
  int cluster_policy = cudaClusterSchedulingPolicyDefault;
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

using Attributes = std::span<const cudaLaunchAttribute>;

Attributes attributes_of(const cudaLaunchConfig_t& config) {
  require(config.attrs != nullptr || config.numAttrs == 0);
  return {config.attrs, config.numAttrs};
}

std::uint64_t count_of(dim3 cluster) { return std::uint64_t{cluster.x} * cluster.y * cluster.z; }

constexpr unsigned portable_cluster = 8;

unsigned largest_cluster(const Kernel& kernel) {
  return settings_of(kernel).allows_large_clusters ? 2 * portable_cluster : portable_cluster;
}

dim3 required_cluster(const Kernel& kernel) {
  return kernel.cluster.x != 0 ? kernel.cluster : settings_of(kernel).cluster;
}

/// Zeros if neither the launch nor the kernel names one.
dim3 cluster_of(const Kernel& kernel, dim3 blocks, Attributes attributes) {
  dim3 cluster = required_cluster(kernel);
  for (const auto& [id, value] : attributes) {
    const auto [x, y, z] = value.clusterDim;
    if (id != cudaLaunchAttributeClusterDimension || (x | y | z) == 0) continue;
    require(count_of(cluster) == 0 || (x == cluster.x && y == cluster.y && z == cluster.z),
            cudaErrorInvalidClusterSize);
    cluster = {x, y, z};
  }
  if ((cluster.x | cluster.y | cluster.z) == 0) return cluster;
  const auto divides = [](unsigned side, unsigned whole) { return side > 0 && whole % side == 0; };
  require(divides(cluster.x, blocks.x) && divides(cluster.y, blocks.y) && divides(cluster.z, blocks.z) &&
              (count_of(cluster) <= portable_cluster || settings_of(kernel).allows_large_clusters),
          cudaErrorInvalidClusterSize);
  return cluster;
}

Work launch_work(const Kernel& kernel, LaunchShape shape, void* const* arguments, Attributes attributes) {
  bool cooperative = false;
  for (const auto& [id, value] : attributes) {
    if (id == cudaLaunchAttributeCooperative) cooperative = value.cooperative != 0;
    if (id == cudaLaunchAttributeProgrammaticStreamSerialization)
      shape.may_start_early = value.programmaticStreamSerializationAllowed != 0;
  }
  const std::uint64_t blocks = count_within(shape.blocks, properties().maxGridSize);
  const auto threads = static_cast<int>(count_within(shape.threads, properties().maxThreadsDim));
  require(kernel.code != nullptr, cudaErrorInvalidDeviceFunction);
  require(threads <= max_threads(kernel) && shape.dynamic_shared_bytes <= max_dynamic_shared(kernel));
  require(arguments != nullptr || kernel.parameter_count == 0);
  shape.cluster = cluster_of(kernel, shape.blocks, attributes);
  require(count_of(shape.cluster) <= largest_cluster(kernel), cudaErrorInvalidClusterSize);
  // An OS thread runs one cluster at a time, so a whole grid of them cannot meet.
  require(!cooperative || count_of(shape.cluster) <= 1, cudaErrorNotSupported);
  if (cooperative)
    require(std::cmp_less_equal(blocks, resident_blocks(kernel, threads, shape.dynamic_shared_bytes) *
                                            properties().multiProcessorCount),
            cudaErrorCooperativeLaunchTooLarge);
  auto launch = std::make_shared<const KernelLaunch>(kernel, shape, arguments, cooperative);
  KernelParameters parameters{{const_cast<void*>(kernel.address), shape.blocks, shape.threads,
                               static_cast<unsigned>(shape.dynamic_shared_bytes),
                               const_cast<void**>(launch->arguments.pointers()), nullptr},
                              {attributes.begin(), attributes.end()}};
  return {cudaGraphNodeTypeKernel, [launch = std::move(launch)](Queue& queue) { enqueue(launch, queue); },
          std::move(parameters)};
}

}  // namespace

Work launch_work(const void* kernel, const LaunchShape& shape, void* const* arguments, bool cooperative) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative, {}};
  attribute.val.cooperative = 1;
  return launch_work(kernel_at(kernel), shape, arguments, {&attribute, cooperative ? 1U : 0U});
}

Work launch_work(const cudaLaunchConfig_t& config, const void* kernel, void* const* arguments) {
  return launch_work(kernel_at(kernel),
                     {config.gridDim, config.blockDim, config.dynamicSmemBytes, config.stream}, arguments,
                     attributes_of(config));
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
  with_device([&] { stream_at(shape.stream).submit(launch_work(kernel, shape, arguments, {})); });
}

void isogrid::cc::note_missing_configuration() {
  with_device([] { refuse(cudaErrorMissingConfiguration); });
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
  cudaError_t answer =
      with_device([&] { stream_at(at(config).stream).submit(launch_work(*config, kernel, arguments)); });
  // The kernel's end is the latest that these events may come.
  for (unsigned at = 0; answer == cudaSuccess && at < config->numAttrs; ++at) {
    const auto& [id, value] = config->attrs[at];
    if (id == cudaLaunchAttributeProgrammaticEvent)
      answer = cudaEventRecord(value.programmaticEvent.event, config->stream);
    if (id == cudaLaunchAttributeLaunchCompletionEvent)
      answer = cudaEventRecord(value.launchCompletionEvent.event, config->stream);
  }
  return answer;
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
        .clusterDimMustBeSet = record.cluster.x != 0 ? 1 : 0,
        .requiredClusterWidth = static_cast<int>(required_cluster(record).x),
        .requiredClusterHeight = static_cast<int>(required_cluster(record).y),
        .requiredClusterDepth = static_cast<int>(required_cluster(record).z),
        .clusterSchedulingPolicyPreference = settings_of(record).cluster_policy,
        .nonPortableClusterSizeAllowed = settings_of(record).allows_large_clusters ? 1 : 0,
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
    Settings& settings = settings_of(record);
    const auto set_side = [&](unsigned& side) {
      require(value >= 0 && record.cluster.x == 0);
      side = value;
    };
    switch (attribute) {
      case cudaFuncAttributeMaxDynamicSharedMemorySize:
        require(value >= 0 &&
                std::cmp_less_equal(value, left_of(properties().sharedMemPerBlockOptin, record)));
        settings.max_dynamic_shared = value;
        break;
      case cudaFuncAttributePreferredSharedMemoryCarveout:
        require(value >= -1 && value <= 100);
        settings.carveout = value;
        break;
      case cudaFuncAttributeRequiredClusterWidth: set_side(settings.cluster.x); break;
      case cudaFuncAttributeRequiredClusterHeight: set_side(settings.cluster.y); break;
      case cudaFuncAttributeRequiredClusterDepth: set_side(settings.cluster.z); break;
      case cudaFuncAttributeNonPortableClusterSizeAllowed: settings.allows_large_clusters = value != 0; break;
      case cudaFuncAttributeClusterSchedulingPolicyPreference:
        require(value >= 0 && value <= cudaClusterSchedulingPolicyLoadBalancing);
        settings.cluster_policy = value;
        break;
      default: refuse(cudaErrorInvalidValue);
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

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                           const cudaLaunchConfig_t* config) {
  return with_device([&] {
    const auto& record = kernel_at(kernel);
    const std::uint64_t size = count_of(cluster_of(record, at(config).gridDim, attributes_of(*config)));
    if (size == 0) refuse(cudaErrorInvalidClusterSize);
    const int each =
        resident_blocks(record, static_cast<int>(count_of(config->blockDim)), config->dynamicSmemBytes);
    // Even a cluster that has more blocks than the device has multiprocessors can run.
    at(clusters) =
        std::max(std::min(each, 1), each * properties().multiProcessorCount / static_cast<int>(size));
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                 const cudaLaunchConfig_t* config) {
  return with_device([&] {
    const auto& record = kernel_at(kernel);
    cluster_of(record, at(config).gridDim, attributes_of(*config));
    const bool fits =
        resident_blocks(record, static_cast<int>(count_of(config->blockDim)), config->dynamicSmemBytes) > 0;
    at(blocks) = fits ? static_cast<int>(largest_cluster(record)) : 0;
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
