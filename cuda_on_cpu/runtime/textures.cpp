#include "runtime/textures.hpp"

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/allocations.hpp"
#include "runtime/properties.hpp"

namespace isogrid::cc::runtime {

namespace {

/// A handle is an index, from 1 on.
struct Textures {
  std::vector<std::optional<Texture>> slots{1};
  std::vector<cudaTextureObject_t> vacant;
};

Textures& textures() { return lasting<Textures>(); }

cudaTextureObject_t add(const Texture& texture) {
  auto& [slots, vacant] = textures();
  if (vacant.empty()) {
    slots.emplace_back(texture);
    return slots.size() - 1;
  }
  const cudaTextureObject_t handle = vacant.back();
  vacant.pop_back();
  slots[handle] = texture;
  return handle;
}

const Texture& texture_at(cudaTextureObject_t handle) { return at(find_texture(handle)); }

cudaArray over_memory(void* data, const cudaChannelFormatDesc& format, std::size_t alignment) {
  require_valid(format);
  require(reinterpret_cast<std::uintptr_t>(data) % alignment == 0 && allocation_holding(data).has_value());
  return {static_cast<std::byte*>(data), format, {}, 0, 0};
}

cudaArray texels_of(const cudaResourceDesc& resource) {
  const cudaDeviceProp& p = properties();
  if (resource.resType == cudaResourceTypeArray) return array_at(resource.res.array.array);
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& [data, format, bytes] = resource.res.linear;
    cudaArray texels = over_memory(data, format, p.texturePitchAlignment);
    texels.extent.width = bytes / texels.texel_bytes();
    require(std::cmp_less_equal(texels.extent.width, p.maxTexture1DLinear));
    return texels;
  }
  require(resource.resType == cudaResourceTypePitch2D);
  const auto& [data, format, width, height, pitch] = resource.res.pitch2D;
  cudaArray texels = over_memory(data, format, p.texturePitchAlignment);
  require(width > 0 && std::cmp_less_equal(width, p.maxTexture2DLinear[0]) && height > 0 &&
          std::cmp_less_equal(height, p.maxTexture2DLinear[1]));
  require(pitch % p.texturePitchAlignment == 0 && pitch >= width * texels.texel_bytes());
  texels.extent = {width, height, 0};
  texels.pitch = pitch;
  return texels;
}

}  // namespace

const Texture* find_texture(cudaTextureObject_t handle) {
  const auto& slots = textures().slots;
  if (handle >= slots.size()) return nullptr;
  const auto& slot = slots[handle];
  return slot ? &*slot : nullptr;
}

void reset_textures() { textures() = {}; }

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return with_device([&] {
    require(texture != nullptr);
    require(view == nullptr && at(sampling).sRGB == 0 && sampling->seamlessCubemap == 0,
            cudaErrorNotSupported);
    const cudaArray texels = texels_of(at(resource));
    if (sampling->readMode == cudaReadModeNormalizedFloat)
      require(texels.format.x < 32, cudaErrorInvalidNormSetting);
    else if (texels.format.f != cudaChannelFormatKindFloat && resource->resType != cudaResourceTypeLinear)
      require(sampling->filterMode == cudaFilterModePoint, cudaErrorInvalidFilterSetting);
    *texture = add({*resource, *sampling, texels});
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return with_device([&] {
    require(surface != nullptr && at(resource).resType == cudaResourceTypeArray);
    *surface = add({*resource, {}, texels_of(*resource)});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return with_device_to_release([&] {
    if (texture == 0) return;
    texture_at(texture);
    after_all_work([texture] {
      if (std::exchange(textures().slots[texture], std::nullopt)) textures().vacant.push_back(texture);
    });
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return cudaDestroyTextureObject(surface);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return with_device([&] { at(resource) = texture_at(texture).resource; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return cudaGetTextureObjectResourceDesc(resource, surface);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return with_device([&] { at(sampling) = texture_at(texture).sampling; });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* width, const cudaChannelFormatDesc* format,
                                                 int device) {
  return answer([&] {
    require_device(device);
    require_valid(at(format));
    at(width) = properties().maxTexture1DLinear;
  });
}
