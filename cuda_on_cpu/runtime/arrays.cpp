#include "runtime/arrays.hpp"

#include "runtime/allocations.hpp"
#include "runtime/captures.hpp"
#include "runtime/properties.hpp"

namespace isogrid::cc::runtime {

namespace {

Handles<cudaArray>& arrays() { return lasting<Handles<cudaArray>>(); }

bool is_possible(cudaExtent extent, unsigned flags) {
  const cudaDeviceProp& p = properties();
  const auto within = [&](int width, int height, int depth) {
    return extent.width > 0 && std::cmp_less_equal(extent.width, width) &&
           std::cmp_less_equal(extent.height, height) && std::cmp_less_equal(extent.depth, depth);
  };
  const bool layered = (flags & cudaArrayLayered) != 0;
  if ((flags & cudaArrayCubemap) != 0)
    return extent.width == extent.height && extent.depth > 0 && extent.depth % 6 == 0 &&
           within(p.maxTextureCubemap, p.maxTextureCubemap, layered ? 6 * p.maxTextureCubemapLayered[1] : 6);
  if (layered)
    return extent.depth > 0 &&
           within(p.maxTexture2DLayered[0], p.maxTexture2DLayered[1], p.maxTexture2DLayered[2]);
  if (extent.depth == 0) return within(p.maxTexture2D[0], p.maxTexture2D[1], 0);
  return extent.height > 0 && (within(p.maxTexture3D[0], p.maxTexture3D[1], p.maxTexture3D[2]) ||
                               within(p.maxTexture3DAlt[0], p.maxTexture3DAlt[1], p.maxTexture3DAlt[2]));
}

}  // namespace

const cudaArray& array_at(cudaArray_const_t handle) { return arrays()[handle]; }

void require_valid(const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  const bool size_exists = x == 32 || x == 16 || (x == 8 && kind != cudaChannelFormatKindFloat);
  const bool count_exists = z == w && (z == 0 ? y == 0 || y == x : y == x && z == x);
  require(size_exists && count_exists && kind < cudaChannelFormatKindNone, cudaErrorInvalidChannelDescriptor);
}

void reset_arrays() { arrays().clear(); }

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return with_device([&] {
    at(array) = nullptr;
    require_no_strict_capture();
    require_valid(at(format));
    require(flags < 2 * cudaArrayTextureGather && is_possible(extent, flags));
    cudaArray made{nullptr, *format, extent, flags, 0};
    made.pitch = extent.width * made.texel_bytes();
    made.data = static_cast<std::byte*>(allocate({.bytes = made.pitch * made.rows() * made.slices()}));
    *array = arrays().add(made);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return with_device_to_release([&] {
    if (array == nullptr) return;
    require_no_strict_capture();
    wait_for_device();
    release(array_at(array).data);
    arrays().remove(array);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return with_device([&] {
    const cudaArray& record = array_at(array);
    if (format) *format = record.format;
    if (extent) *extent = record.extent;
    if (flags) *flags = record.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return with_device([&] { at(format) = array_at(array).format; });
}
