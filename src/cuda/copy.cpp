#include "cuda/copy.hpp"

#include <algorithm>
#include <iterator>
#include <limits>

#include "cuda/driver.hpp"
#include "cuda/errors.hpp"

namespace isogrid::detail {

namespace {

/// The longest pitch, and the longest row, of a copy with several rows: cudaDeviceProp::memPitch.
constexpr Index longest_pitch = std::numeric_limits<int>::max();

/// `Copy` is one of the driver's descriptions of a copy of rows.
template <class Copy>
Copy describe(const Rows& from, const Rows& to) {
  Copy copy{};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = device_pointer(from.data);
  copy.dstDevice = device_pointer(to.data);
  copy.srcPitch = static_cast<std::size_t>(to.count > 1 ? from.pitch : to.bytes);
  copy.dstPitch = static_cast<std::size_t>(to.count > 1 ? to.pitch : to.bytes);
  copy.WidthInBytes = static_cast<std::size_t>(to.bytes);
  copy.Height = static_cast<std::size_t>(to.count);
  return copy;
}

CUcontext owner_of(const Rows& rows, const Context& here) {
  if (rows.space != Space::device || driver().gpus == 1) return here.handle;
  const Location location = location_of(rows.data);
  const bool elsewhere = location.space == Space::device && location.device != here.device;
  return elsewhere ? Context::primary(location.device).handle : here.handle;
}

Rows part_of(const Rows& rows, Index row, Index offset, Index bytes) {
  return {rows.data + row * rows.pitch + offset, rows.space, 1, bytes, bytes};
}

}  // namespace

void copy_on(const Stream& stream, const Rows& from, const Rows& to) {
  // A pool is closed to other GPUs until it grants them access. A peer copy needs none, but no graph takes
  // it.
  CUcontext here = stream.context.handle;
  CUcontext source = owner_of(from, stream.context), destination = owner_of(to, stream.context);
  const bool as_peer = (source != here || destination != here) && !stream.capturing();

  const auto copy_rows = [&](const Rows& read, const Rows& written) {
    if (as_peer) {
      auto copy = describe<CUDA_MEMCPY3D_PEER>(read, written);
      copy.srcContext = source;
      copy.dstContext = destination;
      copy.srcHeight = copy.dstHeight = copy.Height;
      copy.Depth = 1;
      return driver().cuMemcpy3DPeerAsync(&copy, stream.handle);
    }
    const auto copy = describe<CUDA_MEMCPY2D>(read, written);
    if (written.count > 1) return driver().cuMemcpy2DAsync(&copy, stream.handle);
    return driver().cuMemcpyAsync(copy.dstDevice, copy.srcDevice, copy.WidthInBytes, stream.handle);
  };

  if (to.count > 1 && from.pitch <= longest_pitch && to.pitch <= longest_pitch) {
    check(copy_rows(from, to), "copy");
    return;
  }
  const Index piece = as_peer ? Index{1} << 30 : to.bytes;
  for (Index row = 0; row < to.count; ++row)
    for (Index offset = 0; offset < to.bytes; offset += piece) {
      const Index bytes = std::min(piece, to.bytes - offset);
      check(copy_rows(part_of(from, row, offset, bytes), part_of(to, row, offset, bytes)), "copy");
    }
}

Location location_of(const void* address) {
  unsigned type = 0, managed = 0;
  int device = 0;
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void* answers[] = {&type, &managed, &device};
  check(driver().cuPointerGetAttributes(std::size(asked), asked, answers, device_pointer(address)), "Cuda");
  if (managed != 0) return {Space::managed, device};
  if (type == CU_MEMORYTYPE_DEVICE) return {Space::device, device};
  return {type == CU_MEMORYTYPE_HOST ? Space::pinned : Space::host, device};
}

}  // namespace isogrid::detail
