// The copies and fills that the runtime has in no like form.

#include "libraries/driver_api/contexts.hpp"
#include "runtime/arrays.hpp"
#include "runtime/graph_nodes.hpp"
#include "runtime/transfers.hpp"

using namespace isogrid::cc::driver_api;

namespace {

constexpr Timing blocking{nullptr, true};
constexpr Timing on(CUstream stream) { return {stream, false}; }

/// A stream of the program's own brings its context along.
Needs needs_of(Timing timing) { return timing.stream == nullptr ? Needs::context : Needs::initialization; }

CUresult copy_1d(const void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Timing timing) {
  return with_device(needs_of(timing), [&] { carry_out(Copy{{to}, {from}, {bytes, 1, 1}, kind}, timing); });
}

/// One side of a copy of several dimensions.
struct Side {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  cudaPos position;  ///< Its x counts bytes.
  size_t pitch, rows;

  Corner corner(cudaExtent extent) const {
    const auto [x, y, z] = position;
    require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
    if (type == CU_MEMORYTYPE_ARRAY) {
      const cudaArray& texels = array_at(reinterpret_cast<cudaArray_t>(array));
      require(x + extent.width <= texels.pitch && y + extent.height <= texels.rows() &&
              z + extent.depth <= texels.slices());
      return {texels.address(x, y, z), texels.pitch, texels.pitch * texels.rows()};
    }
    if (extent.height > 1 || extent.depth > 1) require(x + extent.width <= pitch);
    if (extent.depth > 1) require(y + extent.height <= rows);
    const auto* const start =
        static_cast<const std::byte*>(type == CU_MEMORYTYPE_HOST ? host : pointer_of(device));
    require(start != nullptr);
    return {start + (z * rows + y) * pitch + x, pitch, pitch * rows};
  }
};

Copy copy_between(const Side& to, const Side& from, cudaExtent extent) {
  constexpr cudaMemcpyKind by_sides[2][2] = {{cudaMemcpyHostToHost, cudaMemcpyHostToDevice},
                                             {cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice}};
  const auto on_device = [](const Side& side) { return side.type == CU_MEMORYTYPE_HOST ? 0 : 1; };
  const bool is_unified = to.type == CU_MEMORYTYPE_UNIFIED || from.type == CU_MEMORYTYPE_UNIFIED;
  return {to.corner(extent), from.corner(extent), extent,
          is_unified ? cudaMemcpyDefault : by_sides[on_device(from)][on_device(to)]};
}

Copy copy_in(const CUDA_MEMCPY2D& p) {
  return copy_between(
      {p.dstMemoryType, p.dstHost, p.dstDevice, p.dstArray, {p.dstXInBytes, p.dstY, 0}, p.dstPitch, 0},
      {p.srcMemoryType, p.srcHost, p.srcDevice, p.srcArray, {p.srcXInBytes, p.srcY, 0}, p.srcPitch, 0},
      {p.WidthInBytes, p.Height, 1});
}

Copy copy_in(const CUDA_MEMCPY3D& p) {
  return copy_between({p.dstMemoryType,
                       p.dstHost,
                       p.dstDevice,
                       p.dstArray,
                       {p.dstXInBytes, p.dstY, p.dstZ},
                       p.dstPitch,
                       p.dstHeight},
                      {p.srcMemoryType,
                       p.srcHost,
                       p.srcDevice,
                       p.srcArray,
                       {p.srcXInBytes, p.srcY, p.srcZ},
                       p.srcPitch,
                       p.srcHeight},
                      {p.WidthInBytes, p.Height, p.Depth});
}

template <class Parameters>
CUresult copy_box(const Parameters* copy, Timing timing) {
  return with_device(needs_of(timing), [&] { carry_out(copy_in(at(copy)), timing); });
}

template <class T>
CUresult fill(CUdeviceptr to, size_t pitch, T value, size_t width, size_t height, Timing timing) {
  return with_device(needs_of(timing), [&] {
    require(to % sizeof(T) == 0 && pitch % sizeof(T) == 0 && width <= SIZE_MAX / sizeof(T));
    carry_out(Fill{{pointer_of(to), pitch}, {width * sizeof(T), height, 1}, value, sizeof(T)}, timing);
  });
}

}  // namespace

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_1d(pointer_of(to), pointer_of(from), bytes, cudaMemcpyDefault, on(stream));
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return copy_1d(pointer_of(to), from, bytes, cudaMemcpyHostToDevice, on(stream));
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_1d(to, pointer_of(from), bytes, cudaMemcpyDeviceToHost, on(stream));
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_1d(pointer_of(to), pointer_of(from), bytes, cudaMemcpyDeviceToDevice, on(stream));
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes) {
  return cuMemcpyDtoD(to, from, bytes);
}
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes,
                           CUstream stream) {
  return cuMemcpyDtoDAsync(to, from, bytes, stream);
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes) {
  return driver_call(Needs::context, [&] {
    pass(
        cudaMemcpyToArray(reinterpret_cast<cudaArray_t>(to), offset, 0, from, bytes, cudaMemcpyHostToDevice));
  });
}
CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes) {
  return driver_call(Needs::context, [&] {
    pass(cudaMemcpyFromArray(to, reinterpret_cast<cudaArray_t>(from), offset, 0, bytes,
                             cudaMemcpyDeviceToHost));
  });
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) { return copy_box(copy, blocking); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { return copy_box(copy, blocking); }
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) { return copy_box(copy, on(stream)); }
CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) { return copy_box(copy, blocking); }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) { return copy_box(copy, on(stream)); }

#define ISOGRID_CC_FILLS(bits, T)                                                                       \
  CUresult cuMemsetD##bits(CUdeviceptr to, T value, size_t count) {                                     \
    return fill(to, 0, value, count, 1, blocking);                                                      \
  }                                                                                                     \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, T value, size_t count, CUstream stream) {             \
    return fill(to, 0, value, count, 1, on(stream));                                                    \
  }                                                                                                     \
  CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, T value, size_t width, size_t height) {      \
    return fill(to, pitch, value, width, height, blocking);                                             \
  }                                                                                                     \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, T value, size_t width, size_t height, \
                                    CUstream stream) {                                                  \
    return fill(to, pitch, value, width, height, on(stream));                                           \
  }

ISOGRID_CC_FILLS(8, unsigned char)
ISOGRID_CC_FILLS(16, unsigned short)
ISOGRID_CC_FILLS(32, unsigned)

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* copy, CUcontext) {
  return with_device(Needs::initialization, [&] {
    require(node != nullptr);
    *node = &graphs()[graph].add(checked_work(copy_in(at(copy))), {graph, after, nullptr, count});
  });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext) {
  return driver_call(Needs::initialization, [&] {
    const auto& [to, pitch, value, value_bytes, width, height] = at(fill);
    const cudaMemsetParams same{pointer_of(to), pitch, value, value_bytes, width, height};
    pass(cudaGraphAddMemsetNode(node, graph, after, count, &same));
  });
}
