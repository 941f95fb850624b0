// The many calls that copy and fill.

#include "runtime/copies.hpp"

#include <algorithm>

#include "launch/registry.hpp"
#include "runtime/arrays.hpp"

using namespace isogrid::cc::runtime;

namespace {

constexpr Timing blocking{nullptr, true};
constexpr Timing on(cudaStream_t stream) { return {stream, false}; }

/// For a side that can only be on the device, and so fixes half of the direction.
void require_direction(cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
}

Corner pitched(const void* data, size_t pitch, size_t width, size_t height) {
  require(width <= pitch, height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
  return {data, pitch};
}

Corner in_array(cudaArray_const_t handle, size_t x, size_t y, size_t width, size_t height) {
  const cudaArray& array = array_at(handle);
  require(x <= array.pitch && width <= array.pitch - x && y <= array.rows() && height <= array.rows() - y);
  return {array.address(x, y, 0), array.pitch};
}

/// The start of a run of bytes, which goes on from one row into the next.
const void* run_in_array(cudaArray_const_t handle, size_t x, size_t y) {
  return in_array(handle, x, y, 1, 1).data;
}

const isogrid::cc::Variable& variable_at(const void* symbol) {
  const auto* const variable = isogrid::cc::find_variable(symbol);
  if (variable == nullptr || variable->address != symbol) refuse(cudaErrorInvalidSymbol);
  return *variable;
}

Corner in_symbol(const void* symbol, size_t offset, size_t bytes) {
  require(offset < variable_at(symbol).bytes || bytes == 0);
  return {.data = static_cast<const std::byte*>(symbol) + offset, .is_symbol = true};
}

void copy_run(const void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Timing timing) {
  carry_out(Copy{{to}, {from}, {bytes, 1, 1}, kind}, timing);
}

cudaError_t copy_1d(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Timing timing) {
  return with_device([&] { copy_run(to, from, bytes, kind, timing); });
}

cudaError_t copy_peer(void* to, int to_device, const void* from, int from_device, size_t bytes,
                      Timing timing) {
  return with_device([&] {
    require_device(to_device);
    require_device(from_device);
    copy_run(to, from, bytes, cudaMemcpyDeviceToDevice, timing);
  });
}

cudaError_t copy_2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                    size_t height, cudaMemcpyKind kind, Timing timing) {
  return with_device([&] {
    carry_out(Copy{pitched(to, to_pitch, width, height),
                   pitched(from, from_pitch, width, height),
                   {width, height, 1},
                   kind},
              timing);
  });
}

cudaError_t copy_3d(const cudaMemcpy3DParms* copy, Timing timing) {
  return with_device([&] { carry_out(copy_of(at(copy)), timing); });
}

cudaError_t copy_3d_peer(const cudaMemcpy3DPeerParms* copy, Timing timing) {
  return with_device([&] {
    const cudaMemcpy3DPeerParms& p = at(copy);
    require_device(p.srcDevice);
    require_device(p.dstDevice);
    carry_out(copy_of({p.srcArray, p.srcPos, p.srcPtr, p.dstArray, p.dstPos, p.dstPtr, p.extent,
                       cudaMemcpyDeviceToDevice}),
              timing);
  });
}

cudaError_t rows_to_array(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                          size_t height, cudaMemcpyKind kind, Timing timing) {
  return with_device([&] {
    require_direction(kind, cudaMemcpyHostToDevice);
    carry_out(Copy{in_array(to, x, y, width, height),
                   pitched(from, height > 1 ? pitch : width, width, height),
                   {width, height, 1},
                   kind},
              timing);
  });
}

cudaError_t rows_from_array(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                            size_t height, cudaMemcpyKind kind, Timing timing) {
  return with_device([&] {
    require_direction(kind, cudaMemcpyDeviceToHost);
    carry_out(Copy{pitched(to, height > 1 ? pitch : width, width, height),
                   in_array(from, x, y, width, height),
                   {width, height, 1},
                   kind},
              timing);
  });
}

cudaError_t run_to_array(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                         cudaMemcpyKind kind, Timing timing) {
  return with_device([&] {
    require_direction(kind, cudaMemcpyHostToDevice);
    copy_run(run_in_array(to, x, y), from, bytes, kind, timing);
  });
}

cudaError_t run_from_array(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                           cudaMemcpyKind kind, Timing timing) {
  return with_device([&] {
    require_direction(kind, cudaMemcpyDeviceToHost);
    copy_run(to, run_in_array(from, x, y), bytes, kind, timing);
  });
}

cudaError_t to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                      Timing timing) {
  return with_device([&] { carry_out(copy_to_symbol(symbol, from, bytes, offset, kind), timing); });
}

cudaError_t from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                        Timing timing) {
  return with_device([&] { carry_out(copy_from_symbol(to, symbol, bytes, offset, kind), timing); });
}

cudaError_t fill(Corner to, int byte, cudaExtent extent, Timing timing) {
  return with_device([&] { carry_out(Fill{to, extent, static_cast<unsigned>(byte)}, timing); });
}

}  // namespace

namespace isogrid::cc::runtime {

Copy copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  require_direction(kind, cudaMemcpyHostToDevice);
  return {in_symbol(symbol, offset, bytes), {from}, {bytes, 1, 1}, kind};
}

Copy copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  require_direction(kind, cudaMemcpyDeviceToHost);
  return {{to}, in_symbol(symbol, offset, bytes), {bytes, 1, 1}, kind};
}

}  // namespace isogrid::cc::runtime

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_1d(to, from, bytes, kind, blocking);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_1d(to, from, bytes, kind, on(stream));
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return copy_peer(to, to_device, from, from_device, bytes, blocking);
}
cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return copy_peer(to, to_device, from, from_device, bytes, on(stream));
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy_2d(to, to_pitch, from, from_pitch, width, height, kind, blocking);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_2d(to, to_pitch, from, from_pitch, width, height, kind, on(stream));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_3d(copy, blocking); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_3d(copy, on(stream));
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) { return copy_3d_peer(copy, blocking); }
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return copy_3d_peer(copy, on(stream));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return rows_to_array(to, x, y, from, pitch, width, height, kind, blocking);
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return rows_to_array(to, x, y, from, pitch, width, height, kind, on(stream));
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                  size_t width, size_t height, cudaMemcpyKind kind) {
  return rows_from_array(to, pitch, from, x, y, width, height, kind, blocking);
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return rows_from_array(to, pitch, from, x, y, width, height, kind, on(stream));
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return run_to_array(to, x, y, from, bytes, kind, blocking);
}
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return run_to_array(to, x, y, from, bytes, kind, on(stream));
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return run_from_array(to, from, x, y, bytes, kind, blocking);
}
cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return run_from_array(to, from, x, y, bytes, kind, on(stream));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return to_symbol(symbol, from, bytes, offset, kind, blocking);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return to_symbol(symbol, from, bytes, offset, kind, on(stream));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return from_symbol(to, symbol, bytes, offset, kind, blocking);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return from_symbol(to, symbol, bytes, offset, kind, on(stream));
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) { return fill({to}, byte, {bytes, 1, 1}, blocking); }
cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t stream) {
  return fill({to}, byte, {bytes, 1, 1}, on(stream));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int byte, size_t width, size_t height) {
  return fill({to, pitch}, byte, {width, height, 1}, blocking);
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill({to, pitch}, byte, {width, height, 1}, on(stream));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) {
  return fill({to.ptr, to.pitch, to.pitch * to.ysize}, byte, extent, blocking);
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream) {
  return fill({to.ptr, to.pitch, to.pitch * to.ysize}, byte, extent, on(stream));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                     size_t from_x, size_t from_y, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return with_device([&] {
    require_direction(kind, cudaMemcpyDeviceToDevice);
    carry_out(Copy{in_array(to, to_x, to_y, width, height),
                   in_array(from, from_x, from_y, width, height),
                   {width, height, 1},
                   kind},
              blocking);
  });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes, cudaMemcpyKind kind) {
  return with_device([&] {
    require_direction(kind, cudaMemcpyDeviceToDevice);
    copy_run(run_in_array(to, to_x, to_y), run_in_array(from, from_x, from_y), bytes, kind, blocking);
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return with_device([&] {
    at(address) = variable_at(symbol).address;
    engine::observer().on_symbol_address(*address);
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return with_device([&] { at(bytes) = variable_at(symbol).bytes; });
}
