#include <string_view>

#include "libraries/driver_api/contexts.hpp"
#include "runtime/properties.hpp"

using namespace isogrid::cc::driver_api;

namespace {

CUresult about(CUdevice device, Body body) {
  return driver_call(Needs::initialization, [&] {
    require_device(device);
    body();
  });
}

const char* name_of(CUresult result) {
  switch (result) {
#define ISOGRID_CC_RESULT(name, code) \
  case name: return #name;
#include "isogrid_cc/driver_api/results.inc"
#undef ISOGRID_CC_RESULT
  }
  return nullptr;
}

}  // namespace

CUresult cuGetErrorName(CUresult result, const char** name) {
  return driver_call(Needs::nothing, [&] { require((at(name) = name_of(result)) != nullptr); });
}

CUresult cuGetErrorString(CUresult result, const char** text) {
  const CUresult answer = cuGetErrorName(result, text);
  if (answer == CUDA_SUCCESS) *text = cudaGetErrorString(static_cast<cudaError_t>(result));
  return answer;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return about(ordinal, [&] { at(device) = ordinal; });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return about(device, [&] {
    require(name != nullptr && length > 0);
    name[std::string_view{properties().name}.copy(name, length - 1)] = '\0';
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return about(device, [&] { at(uuid) = properties().uuid; });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return about(device, [&] { at(bytes) = properties().totalGlobalMem; });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return about(device, [&] {
    at(major) = properties().major;
    at(minor) = properties().minor;
  });
}

// Of the attributes that only the driver API has, all but one ask for features that the device lacks.
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return about(device, [&] {
    require(value != nullptr && attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
    if (cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device) != cudaSuccess)
      *value = attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED ? 1 : 0;
  });
}
