// Stream-ordered memory, and its pools.

#include "runtime/pools.hpp"

#include "runtime/streams.hpp"

using namespace isogrid::cc::runtime;

namespace {

struct Pools {
  Handles<CUmemPoolHandle_st, cudaErrorInvalidValue> all;
  cudaMemPool_t standard = all.add();
  cudaMemPool_t current = standard;
};

Pools& pools() { return lasting<Pools>(); }

void* capture_allocation(const Allocation& wanted, Frontier& frontier) {
  const auto memory = std::make_shared<GraphMemory>(wanted);
  frontier.add(memory->allocation_work());
  return memory->data();
}

/// Returns whether the memory is a graph's. Without a queue, it is freed at once.
bool free_if_of_a_graph(void* data, Queue* queue) {
  const std::shared_ptr<GraphMemory> memory = GraphMemory::at(data);
  if (memory == nullptr) return false;
  if (!memory->is_live()) {
    engine::observer().on_stream_free(data, engine::at_once);  // The checker reports a second free.
    refuse(cudaErrorInvalidValue);
  }
  memory->free_in(queue);
  return true;
}

int& reuse_policy(CUmemPoolHandle_st& pool, cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolReuseFollowEventDependencies &&
          attribute < cudaMemPoolAttrReleaseThreshold);
  return pool.reuse_policies[attribute - cudaMemPoolReuseFollowEventDependencies];
}

cudaError_t tell_pool(cudaMemPool_t* pool, int device, cudaMemPool_t Pools::* which) {
  return with_device([&] {
    require_device(device);
    at(pool) = pools().*which;
  });
}

/// Only the device has pools.
cudaError_t check_home(const cudaMemLocation* location, cudaMemAllocationType type) {
  return answer([&] {
    require(at(location).type == cudaMemLocationTypeDevice && type == cudaMemAllocationTypePinned,
            cudaErrorNotSupported);
  });
}

}  // namespace

void isogrid::cc::runtime::free_pooled_at_once(void* data) {
  allocation_to_free(data);
  if (free_if_of_a_graph(data, nullptr)) return;
  // The checker reports work that may still use the memory. Without it, such work does no harm.
  engine::observer().on_stream_free(data, engine::at_once);
  after_all_work([retired = retire(data)] { retired.give_back(engine::at_once); });
}

cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t stream) {
  cudaMemPool_t pool = nullptr;
  if (const cudaError_t error = cudaDeviceGetMemPool(&pool, 0)) return error;
  return cudaMallocFromPoolAsync(memory, bytes, pool, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** memory, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return with_device([&] {
    at(memory) = nullptr;
    const Allocation wanted{.bytes = bytes, .pool = pools().all.share(pool)};
    CUstream_st& place = stream_at(stream);
    if (bytes == 0) return;
    if (place.frontier.is_captured()) {
      *memory = capture_allocation(wanted, place.frontier);
      return;
    }
    require_no_strict_capture();
    Queue& queue = place.queue_for_more_work();
    queue.push_brief([data = *memory = allocate(wanted)](engine::Stream name) {
      engine::observer().on_stream_allocation(data, name);
    });
  });
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  return with_device_to_release([&] {
    if (memory == nullptr) return;
    const cudaMemoryType type = allocation_to_free(memory).type;
    require(type != cudaMemoryTypeHost);
    require(type == cudaMemoryTypeDevice, cudaErrorNotSupported);
    CUstream_st& place = stream_at(stream);
    if (place.frontier.is_captured()) {
      place.frontier.add(free_work(place.frontier.graph(), memory));
      return;
    }
    require_no_strict_capture();
    Queue& queue = place.queue_for_more_work();
    if (!free_if_of_a_graph(memory, &queue))
      queue.push_brief([retired = retire(memory)](engine::Stream name) { retired.give_back(name); });
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* wanted) {
  return with_device([&] {
    require(pool != nullptr && at(wanted).allocType == cudaMemAllocationTypePinned);
    require(
        wanted->location.type == cudaMemLocationTypeDevice && wanted->handleTypes == cudaMemHandleTypeNone,
        cudaErrorNotSupported);
    require_device(wanted->location.id);
    *pool = pools().all.add(wanted->maxSize);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return with_device([&] {
    require(pool != pools().standard);
    pools().all.remove(pool);
    if (pools().current == pool) pools().current = pools().standard;
  });
}

// A pool keeps nothing in reserve, and there is no other device to give access to.
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return with_device([&] { pools().all.share(pool); });
}
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc*, size_t) {
  return cudaMemPoolTrimTo(pool, 0);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_device([&] {
    CUmemPoolHandle_st& record = pools().all[pool];
    if (attribute == cudaMemPoolAttrReleaseThreshold) {
      record.release_threshold = at(static_cast<std::uint64_t*>(value));
    } else if (attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh) {
      require(at(static_cast<std::uint64_t*>(value)) == 0);
      record.most_used = record.used;
    } else {
      reuse_policy(record, attribute) = at(static_cast<int*>(value));
    }
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_device([&] {
    CUmemPoolHandle_st& record = pools().all[pool];
    auto* const bytes = static_cast<std::uint64_t*>(value);
    switch (attribute) {
      case cudaMemPoolAttrReleaseThreshold: at(bytes) = record.release_threshold; break;
      case cudaMemPoolAttrReservedMemCurrent:
      case cudaMemPoolAttrUsedMemCurrent: at(bytes) = record.used; break;
      case cudaMemPoolAttrReservedMemHigh:
      case cudaMemPoolAttrUsedMemHigh: at(bytes) = record.most_used; break;
      default: at(static_cast<int*>(value)) = reuse_policy(record, attribute);
    }
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return tell_pool(pool, device, &Pools::standard);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return tell_pool(pool, device, &Pools::current);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return with_device([&] {
    require_device(device);
    pools().current = &pools().all[pool];
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return with_device([&] {
    pools().all.share(pool);
    const bool is_device = at(location).type == cudaMemLocationTypeDevice;
    if (is_device) require_device(location->id);
    at(flags) = is_device ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                     cudaMemAllocationType type) {
  if (const cudaError_t error = check_home(location, type)) return error;
  return cudaDeviceGetDefaultMemPool(pool, location->id);
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
  if (const cudaError_t error = check_home(location, type)) return error;
  return cudaDeviceGetMemPool(pool, location->id);
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type, cudaMemPool_t pool) {
  if (const cudaError_t error = check_home(location, type)) return error;
  return cudaDeviceSetMemPool(location->id, pool);
}
