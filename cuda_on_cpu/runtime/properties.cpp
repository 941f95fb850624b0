#include "runtime/properties.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc::runtime {
namespace {

void set_all(int* extents, std::initializer_list<int> values) { std::ranges::copy(values, extents); }

void describe_textures(cudaDeviceProp& p) {
  p.textureAlignment = p.surfaceAlignment = 512;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = 131072;
  p.maxTexture1DLinear = 1 << 28;
  p.maxSurface1D = p.maxTextureCubemap = p.maxSurfaceCubemap = 32768;
  set_all(p.maxTexture2DLinear, {131072, 65000, 2097120});
  set_all(p.maxTexture2DGather, {32768, 32768});
  set_all(p.maxTexture3DAlt, {8192, 8192, 32768});
  for (int* limit : {p.maxTexture2D, p.maxSurface2D}) set_all(limit, {131072, 65536});
  for (int* limit : {p.maxTexture3D, p.maxSurface3D}) set_all(limit, {16384, 16384, 16384});
  for (int* limit : {p.maxTexture1DLayered, p.maxSurface1DLayered}) set_all(limit, {32768, 2048});
  for (int* limit : {p.maxTexture2DLayered, p.maxSurface2DLayered}) set_all(limit, {32768, 32768, 2048});
  for (int* limit : {p.maxTextureCubemapLayered, p.maxSurfaceCubemapLayered}) set_all(limit, {32768, 2046});
}

cudaDeviceProp describe_device() {
  cudaDeviceProp p{};
  std::ranges::copy(std::string_view{"isogrid emulated device"}, p.name);
  std::memcpy(p.uuid.bytes, p.name, sizeof p.uuid.bytes);
  p.major = 9;
  p.multiProcessorCount = multiprocessors;
  p.warpSize = p.maxBlocksPerMultiProcessor = 32;
  p.maxThreadsPerBlock = 1024;
  p.maxThreadsPerMultiProcessor = 2048;
  set_all(p.maxThreadsDim, {1024, 1024, 64});
  set_all(p.maxGridSize, {INT_MAX, 65535, 65535});
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.totalGlobalMem = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  p.totalConstMem = 64 << 10;
  p.memPitch = INT_MAX;
  p.sharedMemPerBlock = 48 << 10;
  p.sharedMemPerBlockOptin = 227 << 10;
  p.sharedMemPerMultiprocessor = 228 << 10;
  p.reservedSharedMemPerBlock = 1 << 10;
  p.l2CacheSize = p.persistingL2CacheMaxSize = 4 << 20;
  p.accessPolicyMaxWindowSize = 128 << 20;
  p.clockRate = 1'980'000;  // As clock64 counts.
  p.memoryClockRate = 1'000'000;
  p.memoryBusWidth = 128;
  p.singleToDoublePrecisionPerfRatio = p.asyncEngineCount = 2;
  p.deviceNumaId = -1;
  for (int* feature :
       {&p.concurrentKernels, &p.deviceOverlap, &p.streamPrioritiesSupported, &p.cooperativeLaunch,
        &p.clusterLaunch, &p.computePreemptionSupported, &p.globalL1CacheSupported, &p.localL1CacheSupported,
        &p.unifiedAddressing, &p.canMapHostMemory, &p.canUseHostPointerForRegisteredMem,
        &p.hostRegisterSupported, &p.hostRegisterReadOnlySupported, &p.managedMemory,
        &p.concurrentManagedAccess, &p.memoryPoolsSupported})
    *feature = 1;
  describe_textures(p);
  return p;
}

}  // namespace

const cudaDeviceProp& properties() {
  static const cudaDeviceProp described = describe_device();
  return described;
}

}  // namespace isogrid::cc::runtime
