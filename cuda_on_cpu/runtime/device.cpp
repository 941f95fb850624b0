#include "runtime/device.hpp"

#include <array>
#include <bit>
#include <string_view>

#include "cuda_profiler_api.h"
#include "cuda_runtime_api.h"
#include "launch/launch.hpp"
#include "runtime/captures.hpp"
#include "runtime/properties.hpp"

namespace isogrid::cc::runtime {

namespace {

constexpr std::string_view bus_id = "0000:00:00.0";

struct Settings {
  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  /// By cudaLimit. Only the sizes of the heap and the stack have an effect.
  std::array<std::size_t, 7> limits{1024, 8650752, 8 << 20, 0, 2048, 64, 0};
} settings;

std::size_t& limit_of(cudaLimit limit) {
  require(limit < settings.limits.size() && limit != cudaLimitDevRuntimeSyncDepth, cudaErrorUnsupportedLimit);
  return settings.limits[limit];
}

int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  switch (attribute) {
#define ISOGRID_CC_ATTRIBUTE(name, code, value) \
  case code: return static_cast<int>(value);
#include "isogrid_cc/runtime/device_attributes.inc"
#undef ISOGRID_CC_ATTRIBUTE
    case cudaDevAttrMax: break;
  }
  refuse(cudaErrorInvalidValue);
}

cudaError_t tell(int* destination, int value) {
  return answer([&] { at(destination) = value; });
}

cudaError_t refuse_peer(int peer, cudaError_t as_own_peer) {
  return answer([&] { refuse(peer == 0 ? as_own_peer : cudaErrorInvalidDevice); });
}

}  // namespace

void reset_settings() {
  settings = {};
  set_device_heap_bytes(limit_of(cudaLimitMallocHeapSize));
  set_device_stack_bytes(limit_of(cudaLimitStackSize));
}

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

cudaError_t cudaDriverGetVersion(int* version) { return tell(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return tell(version, CUDART_VERSION); }
cudaError_t cudaGetDevice(int* device) { return tell(device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return tell(device, 0); }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) {
  note_use_of_the_runtime();
  return tell(count, 1);
}

cudaError_t cudaSetDevice(int device) {
  note_use_of_the_runtime();
  return answer([&] { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  if (const cudaError_t error = cudaSetDevice(device)) return error;
  return flags == cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(device_flags) : cudaSuccess;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is CUDA's.
cudaError_t cudaSetValidDevices(int* devices, int count) {
  return answer([&] {
    require(count == 0 || count == 1);
    if (count == 1) require_device(at(devices));
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* destination, int device) {
  return answer([&] {
    require_device(device);
    at(destination) = properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer([&] {
    require_device(device);
    at(value) = attribute_of(properties(), attribute);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return answer([&] {
    require_device(device);
    require(id != nullptr && length > 0);
    id[bus_id.copy(id, length - 1)] = '\0';
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* id) {
  return answer([&] {
    require(&at(id) == bus_id, cudaErrorInvalidDevice);
    at(device) = 0;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return with_device([&] {
    require(flags <= cudaDeviceMask && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
    settings.flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return with_device([&] { at(flags) = settings.flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return with_device([&] {
    require_no_strict_capture();
    require(limit != cudaLimitStackSize || value <= isogrid::cc::most_local_bytes);
    wait_for_tasks(unfinished_tasks());  // Their kernels have the old limits.
    limit_of(limit) = value;
    if (limit == cudaLimitStackSize) isogrid::cc::set_device_stack_bytes(value);
    if (limit == cudaLimitMallocHeapSize) isogrid::cc::set_device_heap_bytes(value);
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return with_device([&] { at(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return with_device([&] { settings.cache = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return with_device([&] { at(config) = settings.cache; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return answer([&] { at(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer([&] {
    require_device(device);
    require_device(peer);
    at(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return refuse_peer(peer, cudaErrorPeerAccessUnsupported);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) { return refuse_peer(peer, cudaErrorPeerAccessNotEnabled); }

cudaError_t cudaDeviceGetP2PAttribute(int*, cudaDeviceP2PAttr, int, int to) {
  return refuse_peer(to, cudaErrorInvalidDevice);
}
