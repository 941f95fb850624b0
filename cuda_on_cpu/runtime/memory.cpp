// The calls that allocate, free, pin and describe memory.

#include "runtime/allocations.hpp"
#include "runtime/pools.hpp"
#include "runtime/properties.hpp"
#include "runtime/streams.hpp"

using namespace isogrid::cc::runtime;

namespace {

void allocate_into(void** memory, const Allocation& wanted) {
  at(memory) = nullptr;
  require_no_strict_capture();
  *memory = allocate(wanted);
}

Allocation allocation_of_type(const void* address, cudaMemoryType type) {
  const auto found = allocation_holding(address);
  if (!found || found->type != type) refuse(cudaErrorInvalidValue);
  return *found;
}

void free_memory(void* memory, bool pinned) {
  require_no_strict_capture();
  if (memory == nullptr) return;
  if (const auto found = allocation_holding(memory); found && found->pool && !pinned) {
    free_pooled_at_once(memory);
    return;
  }
  wait_for_device();
  require((allocation_to_free(memory).type == cudaMemoryTypeHost) == pinned);
  release(memory);
}

/// Managed memory never moves, so a call that would move it only takes its place in the stream.
void take_place_in(cudaStream_t handle) {
  CUstream_st& stream = stream_at(handle);
  stream.frontier.require_not_captured();
  stream.queue_for_more_work();
}

void require_managed(const void* memory, std::size_t bytes, cudaMemLocation location) {
  require(bytes > 0 && bytes <= allocation_of_type(memory, cudaMemoryTypeManaged).room_at(memory));
  if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
}

}  // namespace

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return with_device([&] { allocate_into(memory, {.bytes = bytes}); });
}

cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t row_bytes, size_t rows) {
  return with_device([&] {
    require(row_bytes <= properties().totalGlobalMem, cudaErrorMemoryAllocation);
    at(pitch) = round_up(row_bytes, properties().textureAlignment);
    allocate_into(memory, {.bytes = bytes_of(rows, *pitch)});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  std::size_t rows = 0;
  const cudaError_t error = answer([&] {
    at(memory) = {nullptr, 0, extent.width, extent.height};
    rows = bytes_of(extent.depth, extent.height);
  });
  return error != cudaSuccess ? error : cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned flags) {
  return with_device([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate_into(memory, {.bytes = bytes, .type = cudaMemoryTypeManaged});
  });
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) { return cudaHostAlloc(memory, bytes, 0); }

cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags) {
  return with_device([&] {
    require(flags < 2 * cudaHostAllocWriteCombined);
    allocate_into(memory, {.bytes = bytes, .type = cudaMemoryTypeHost, .flags = flags});
  });
}

cudaError_t cudaFree(void* memory) {
  return with_device_to_release([&] { free_memory(memory, false); });
}

cudaError_t cudaFreeHost(void* memory) {
  return with_device_to_release([&] { free_memory(memory, true); });
}

cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned flags) {
  return with_device([&] {
    require(memory != nullptr && bytes > 0 && flags < 2 * cudaHostRegisterReadOnly);
    const auto holder = allocation_holding(memory);
    require(!holder || holder->origin == Origin::registered);
    require(!overlaps_an_allocation(memory, bytes), cudaErrorHostMemoryAlreadyRegistered);
    adopt({static_cast<std::byte*>(memory), bytes, cudaMemoryTypeHost, flags & cudaHostRegisterPortable,
           Origin::registered});
  });
}

cudaError_t cudaHostUnregister(void* memory) {
  return with_device_to_release([&] {
    const auto found = allocation_holding(memory);
    if (!found) refuse(cudaErrorHostMemoryNotRegistered);
    require(found->origin == Origin::registered && found->data == memory);
    wait_for_device();
    release(memory);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return with_device([&] {
    const auto found = allocation_holding(on_host);
    require(flags == 0 && found && found->type != cudaMemoryTypeDevice);
    at(on_device) = on_host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* memory) {
  return with_device(
      [&] { at(flags) = allocation_of_type(memory, cudaMemoryTypeHost).flags | cudaHostAllocMapped; });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return with_device([&] {
    if (free_bytes) *free_bytes = free_device_bytes();
    if (total_bytes) *total_bytes = properties().totalGlobalMem;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return with_device([&] {
    void* const address = const_cast<void*>(pointer);
    if (const auto found = allocation_holding(pointer))
      at(attributes) = {found->type, 0, address, found->type == cudaMemoryTypeDevice ? nullptr : address};
    else
      at(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
  });
}

cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  return with_device([&] {
    require_managed(memory, bytes, location);
    require(flags == 0);
    take_place_in(stream);
  });
}

// NOLINTBEGIN(readability-non-const-parameter): the signatures are CUDA's.
cudaError_t cudaMemPrefetchBatchAsync(void** ranges, size_t* bytes, size_t count, cudaMemLocation* locations,
                                      size_t* first_ranges, size_t location_count, unsigned long long flags,
                                      cudaStream_t stream) {
  return with_device([&] {
    require(ranges != nullptr && bytes != nullptr && locations != nullptr && flags == 0);
    require(location_count > 0 && location_count <= count && at(first_ranges) == 0);
    for (size_t i = 0, own = 0; i < count; ++i) {
      if (own + 1 < location_count && first_ranges[own + 1] == i) ++own;
      require_managed(ranges[i], bytes[i], locations[own]);
    }
    take_place_in(stream);
  });
}
// NOLINTEND(readability-non-const-parameter)

// What is discarded may hold anything afterward, so it may as well stay.
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void** ranges, size_t* bytes, size_t count,
                                                cudaMemLocation* locations, size_t* first_ranges,
                                                size_t location_count, unsigned long long flags,
                                                cudaStream_t stream) {
  return cudaMemPrefetchBatchAsync(ranges, bytes, count, locations, first_ranges, location_count, flags,
                                   stream);
}

cudaError_t cudaMemDiscardBatchAsync(void** ranges, size_t* bytes, size_t count, unsigned long long flags,
                                     cudaStream_t stream) {
  cudaMemLocation host{cudaMemLocationTypeHost, 0};
  size_t first = 0;
  return cudaMemPrefetchBatchAsync(ranges, bytes, count, &host, &first, 1, flags, stream);
}

cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise, cudaMemLocation location) {
  return with_device([&] { require_managed(memory, bytes, location); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* memory, size_t bytes, unsigned flags) {
  return with_device([&] {
    const std::size_t whole = allocation_of_type(memory, cudaMemoryTypeManaged).bytes;
    require(bytes == 0 || bytes == whole);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && !stream_at(stream).is_legacy()));
    take_place_in(stream);
  });
}
