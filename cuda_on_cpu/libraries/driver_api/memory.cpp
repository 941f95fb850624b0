// The calls that allocate memory in a context, and that describe a pointer.

#include <cstring>

#include "libraries/driver_api/contexts.hpp"
#include "runtime/allocations.hpp"
#include "runtime/captures.hpp"
#include "runtime/properties.hpp"

using namespace isogrid::cc::driver_api;

namespace {

void allocate_into(CUdeviceptr* memory, std::size_t bytes, cudaMemoryType type) {
  require(memory != nullptr && bytes > 0);
  require_no_strict_capture();
  *memory = address_of(allocate({.bytes = bytes, .type = type, .context = current_context()}));
}

template <class T>
void put(void* place, T value) {
  require(place != nullptr);
  std::memcpy(place, &value, sizeof(T));
}

/// Memory that CUDA does not know has an empty allocation, and zero for most attributes.
void tell(void* value, CUpointer_attribute attribute, CUdeviceptr pointer, const Allocation& holder) {
  const bool is_known = holder.bytes > 0;
  const auto if_known = [&](auto answer) { return is_known ? answer : decltype(answer){}; };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      put(value, if_known(address_of(holder.context ? holder.context : primary_context())));
      break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      put(value,
          if_known(unsigned{holder.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE}));
      break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: put(value, if_known(pointer)); break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      put(value, holder.type != cudaMemoryTypeDevice ? pointer : 0);
      break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: put(value, is_known ? 0 : CU_DEVICE_INVALID); break;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: put(value, address_of(holder.data)); break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: put(value, holder.bytes); break;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: put(value, address_of(holder.pool.get())); break;
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS: put(value, if_known(CU_MEM_ACCESS_FLAGS_PROT_READWRITE)); break;
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: put(value, CU_MEM_HANDLE_TYPE_NONE); break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: put(value, holder.type == cudaMemoryTypeManaged ? 1 : 0); break;
    case CU_POINTER_ATTRIBUTE_MAPPED: put(value, if_known(1)); break;
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: put(value, 0); break;
    default: refuse(cudaErrorInvalidValue);
  }
}

Allocation holder_of(CUdeviceptr pointer, cudaError_t otherwise = cudaErrorInvalidValue) {
  const auto holder = allocation_holding(pointer_of(pointer));
  if (!holder) refuse(otherwise);
  return *holder;
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* memory, size_t bytes) {
  return with_device(Needs::context, [&] { allocate_into(memory, bytes, cudaMemoryTypeDevice); });
}

CUresult cuMemAllocPitch(CUdeviceptr* memory, size_t* pitch, size_t row_bytes, size_t rows,
                         unsigned element_bytes) {
  return with_device(Needs::context, [&] {
    require(element_bytes == 4 || element_bytes == 8 || element_bytes == 16);
    require(row_bytes <= properties().totalGlobalMem, cudaErrorMemoryAllocation);
    at(pitch) = round_up(row_bytes, properties().textureAlignment);
    allocate_into(memory, bytes_of(rows, *pitch), cudaMemoryTypeDevice);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* memory, size_t bytes, unsigned flags) {
  return with_device(Needs::context, [&] {
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    allocate_into(memory, bytes, cudaMemoryTypeManaged);
  });
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes, CUdeviceptr pointer) {
  return with_device(Needs::context, [&] {
    const Allocation holder = holder_of(pointer, cudaErrorSymbolNotFound);
    if (start) *start = address_of(holder.data);
    if (bytes) *bytes = holder.bytes;
  });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return with_device(Needs::initialization, [&] {
    const Allocation holder = holder_of(pointer);
    require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || holder.type != cudaMemoryTypeDevice);
    tell(value, attribute, pointer, holder);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr pointer) {
  return with_device(Needs::initialization, [&] {
    require(count > 0 && attributes != nullptr && values != nullptr);
    const Allocation holder =
        allocation_holding(pointer_of(pointer)).value_or(Allocation{.type = cudaMemoryTypeUnregistered});
    for (unsigned i = 0; i < count; ++i) tell(values[i], attributes[i], pointer, holder);
  });
}

// The one attribute that can be set concerns other devices that reach the memory, and there are none.
CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return with_device(Needs::initialization, [&] {
    holder_of(pointer);
    require(value != nullptr && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
  });
}
