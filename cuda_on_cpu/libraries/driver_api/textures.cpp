#include <algorithm>

#include "libraries/driver_api/contexts.hpp"

using namespace isogrid::cc::driver_api;

namespace {

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
  require(count == 1 || count == 2 || count == 4);
  const auto of = [&](int bits, cudaChannelFormatKind kind) {
    return cudaChannelFormatDesc{bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0,
                                 kind};
  };
  switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: return of(8, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_UNSIGNED_INT16: return of(16, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_UNSIGNED_INT32: return of(32, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_SIGNED_INT8: return of(8, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_SIGNED_INT16: return of(16, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_SIGNED_INT32: return of(32, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_HALF: return of(16, cudaChannelFormatKindFloat);
    case CU_AD_FORMAT_FLOAT: return of(32, cudaChannelFormatKindFloat);
    default: refuse(cudaErrorNotSupported);
  }
}

struct Resource {
  cudaResourceDesc description{};
  cudaChannelFormatDesc channels{};
};

Resource resource_of(const CUDA_RESOURCE_DESC& given) {
  Resource made;
  auto& [type, memory, flags] = made.description;
  type = static_cast<cudaResourceType>(given.resType);
  if (given.resType == CU_RESOURCE_TYPE_ARRAY) {
    memory.array.array = reinterpret_cast<cudaArray_t>(given.res.array.hArray);
    pass(cudaGetChannelDesc(&made.channels, memory.array.array));
  } else if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [data, format, count, bytes] = given.res.linear;
    made.channels = channels_of(format, count);
    memory.linear = {pointer_of(data), made.channels, bytes};
  } else {
    require(given.resType == CU_RESOURCE_TYPE_PITCH2D);
    const auto& [data, format, count, width, height, pitch] = given.res.pitch2D;
    made.channels = channels_of(format, count);
    memory.pitch2D = {pointer_of(data), made.channels, width, height, pitch};
  }
  return made;
}

cudaTextureDesc sampling_of(const CUDA_TEXTURE_DESC& given, const cudaChannelFormatDesc& channels) {
  const auto has = [&](unsigned flag) { return (given.flags & flag) != 0 ? 1 : 0; };
  const bool normalizes =
      has(CU_TRSF_READ_AS_INTEGER) == 0 && channels.f != cudaChannelFormatKindFloat && channels.x < 32;
  cudaTextureDesc made{};
  for (int axis = 0; axis < 3; ++axis)
    made.addressMode[axis] = static_cast<cudaTextureAddressMode>(given.addressMode[axis]);
  made.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
  made.readMode = normalizes ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  made.normalizedCoords = has(CU_TRSF_NORMALIZED_COORDINATES);
  made.sRGB = has(CU_TRSF_SRGB);
  made.seamlessCubemap = has(CU_TRSF_SEAMLESS_CUBEMAP);
  std::ranges::copy(given.borderColor, made.borderColor);
  return made;
}

void create(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  const cudaChannelFormatDesc channels = channels_of(shape.Format, shape.NumChannels);
  pass(cudaMalloc3DArray(reinterpret_cast<cudaArray_t*>(array), &channels,
                         {shape.Width, shape.Height, shape.Depth}, shape.Flags));
}

}  // namespace

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  return driver_call(Needs::context, [&] {
    create(array, {at(shape).Width, shape->Height, 0, shape->Format, shape->NumChannels, 0});
  });
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return driver_call(Needs::context, [&] { create(array, at(shape)); });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  return driver_call(Needs::context, [&] {
    require(view == nullptr, cudaErrorNotSupported);
    const auto [description, channels] = resource_of(at(resource));
    const cudaTextureDesc how = sampling_of(at(sampling), channels);
    pass(cudaCreateTextureObject(texture, &description, &how, nullptr));
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  return driver_call(Needs::context, [&] {
    const Resource made = resource_of(at(resource));
    pass(cudaCreateSurfaceObject(surface, &made.description));
  });
}
