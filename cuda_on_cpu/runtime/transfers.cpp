#include "runtime/transfers.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "runtime/allocations.hpp"
#include "runtime/arrays.hpp"
#include "runtime/streams.hpp"

namespace isogrid::cc::runtime {

namespace {

bool is_empty(cudaExtent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

using Claim = engine::TransferSide::Claim;

/// What a copy says of one of its sides. `on_device` is the direction that has only that side on the device.
Claim claim_of(const Corner& side, const Corner& other, cudaMemcpyKind kind, cudaMemcpyKind on_device) {
  if (side.is_symbol) return Claim::symbol;
  if (kind == on_device || kind == cudaMemcpyDeviceToDevice) return Claim::device;
  // The calls for symbols have a direction by default, which programs keep for any pointer.
  return kind == cudaMemcpyDefault || other.is_symbol ? Claim::anywhere : Claim::host;
}

/// One side of a transfer, with what the ledger knows of it.
class Box {
 public:
  Box(Corner corner, cudaExtent extent, Claim claim, bool is_written) : corner_{corner}, extent_{extent} {
    require(corner.data != nullptr);
    const auto holder = allocation_holding(corner.data);
    using Wide = __uint128_t;
    const Wide span = Wide{corner.slice_pitch} * (extent.depth - 1) +
                      Wide{corner.pitch} * (extent.height - 1) + extent.width;
    require(span <= PTRDIFF_MAX);
    // The checker hears of it in any case, since many programs ignore the answer.
    require(engine::observer().admits({corner.data, static_cast<std::size_t>(span), claim, is_written}));
    require(holder ? span <= holder->room_at(corner.data) : claim != Claim::device);
    if (holder && holder->type == cudaMemoryTypeDevice)
      space_ = isogrid::Space::device;
    else if (holder)
      space_ = holder->type == cudaMemoryTypeHost ? isogrid::Space::pinned : isogrid::Space::managed;
  }

  std::size_t slices() const { return extent_.depth; }

  detail::Rows slice(std::size_t z) const {
    return {static_cast<std::byte*>(const_cast<void*>(corner_.data)) + z * corner_.slice_pitch, space_,
            static_cast<Index>(extent_.height), static_cast<Index>(extent_.width),
            static_cast<Index>(std::max(corner_.pitch, extent_.width))};
  }

 private:
  Corner corner_;
  cudaExtent extent_;
  isogrid::Space space_ = isogrid::Space::host;
};

void copy_rows(const detail::Rows& from, const detail::Rows& to) {
  for (Index y = 0; y < to.count; ++y)
    std::memmove(to.data + y * to.pitch, from.data + y * from.pitch, to.bytes);
}

void fill_rows(const detail::Rows& to, unsigned value, std::size_t value_bytes) {
  for (Index y = 0; y < to.count; ++y) {
    std::byte* const row = to.data + y * to.pitch;
    if (value_bytes == 1)
      std::memset(row, static_cast<int>(value), to.bytes);
    else
      for (std::byte* place = row; place < row + to.bytes; place += value_bytes)
        std::memcpy(place, &value, value_bytes);
  }
}

cudaMemoryType type_at(const void* address) {
  const auto holder = allocation_holding(address);
  return holder ? holder->type : cudaMemoryTypeUnregistered;
}

cudaPitchedPtr pitched_pointer(const Corner& corner, cudaExtent extent) {
  const std::size_t rows = extent.depth > 1 ? corner.slice_pitch / corner.pitch : extent.height;
  return {const_cast<void*>(corner.data), corner.pitch, extent.width, rows};
}

Corner corner_of(const cudaArray* array, const cudaPitchedPtr& memory, cudaPos at, cudaExtent box,
                 std::size_t element_bytes) {
  at.x *= element_bytes;
  require((array == nullptr) != (memory.ptr == nullptr));
  const auto fits = [](std::size_t start, std::size_t count, std::size_t limit) {
    return start <= limit && count <= limit - start;
  };
  if (array) {
    require(fits(at.x, box.width, array->pitch) && fits(at.y, box.height, array->rows()) &&
            fits(at.z, box.depth, array->slices()));
    return {array->address(at.x, at.y, at.z), array->pitch, array->pitch * array->rows()};
  }
  if (box.height > 1 || box.depth > 1) {
    require(box.width <= memory.pitch && (box.depth <= 1 || box.height <= memory.ysize),
            cudaErrorInvalidPitchValue);
    require(fits(at.x, box.width, memory.pitch));
  }
  return {static_cast<std::byte*>(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x,
          memory.pitch, memory.pitch * memory.ysize};
}

}  // namespace

Work checked_work(const Copy& copy) {
  require(copy.kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (is_empty(copy.extent)) return no_work();
  const Box from{copy.from, copy.extent, claim_of(copy.from, copy.to, copy.kind, cudaMemcpyDeviceToHost),
                 false};
  const Box to{copy.to, copy.extent, claim_of(copy.to, copy.from, copy.kind, cudaMemcpyHostToDevice), true};
  const auto run = [from, to](engine::Stream stream) {
    for (std::size_t z = 0; z < to.slices() && !device_has_faulted(); ++z) {
      engine::observer().on_copy(stream, from.slice(z), to.slice(z));
      copy_rows(from.slice(z), to.slice(z));
    }
  };
  return {cudaGraphNodeTypeMemcpy, [run](Queue& queue) { queue.push_brief(run); },
          cudaMemcpy3DParms{nullptr,
                            {},
                            pitched_pointer(copy.from, copy.extent),
                            nullptr,
                            {},
                            pitched_pointer(copy.to, copy.extent),
                            copy.extent,
                            copy.kind}};
}

Work staged_work(Copy copy) {
  const Box source{copy.from, copy.extent, Claim::anywhere, false};
  const auto [width, height, depth] = copy.extent;
  const auto staging = std::make_shared<std::vector<std::byte>>(width * height * depth);
  copy.from = {staging->data(), width, width * height};
  const Box staged{copy.from, copy.extent, Claim::anywhere, true};
  for (std::size_t z = 0; z < depth; ++z) copy_rows(source.slice(z), staged.slice(z));
  return {cudaGraphNodeTypeMemcpy, [staging, work = checked_work(copy)](Queue& queue) {
            work.enqueue(queue);
            queue.push_brief([staging](engine::Stream) {});
          }};
}

Work checked_work(const Fill& fill) {
  if (is_empty(fill.extent)) return no_work();
  require(fill.extent.width <= fill.to.pitch || fill.extent.height == 1);
  const auto run = [to = Box{fill.to, fill.extent, Claim::device, true}, fill](engine::Stream stream) {
    for (std::size_t z = 0; z < to.slices() && !device_has_faulted(); ++z) {
      engine::observer().on_fill(stream, to.slice(z));
      fill_rows(to.slice(z), fill.value, fill.value_bytes);
    }
  };
  return {cudaGraphNodeTypeMemset, [run](Queue& queue) { queue.push_brief(run); },
          cudaMemsetParams{const_cast<void*>(fill.to.data), fill.to.pitch, fill.value,
                           static_cast<unsigned>(fill.value_bytes), fill.extent.width / fill.value_bytes,
                           fill.extent.height * fill.extent.depth}};
}

// Which copies wait is CUDA's rule. An upload from pageable memory does not wait for its own end, even
// without Async in its name: after one of 1 MiB, a GPU's kernel on another stream does read old values.
void carry_out(const Copy& copy, Timing timing) {
  Work work = checked_work(copy);
  if (is_empty(copy.extent) || stream_at(timing.stream).frontier.is_captured()) {
    stream_at(timing.stream).submit(std::move(work));
    return;
  }
  const cudaMemoryType from = type_at(copy.from.data), to = type_at(copy.to.data);
  const bool is_upload = from == cudaMemoryTypeUnregistered && to == cudaMemoryTypeDevice;
  if (is_upload && timing.may_block) wait_for(stream_at(timing.stream).queue_for_more_work());

  Queue& queue = stream_at(timing.stream).queue_for_more_work();
  const bool waits = timing.may_block
                         ? !is_upload && (from != cudaMemoryTypeDevice || to != cudaMemoryTypeDevice)
                         : to == cudaMemoryTypeUnregistered;
  if (from == cudaMemoryTypeUnregistered && !waits && !queue.is_idle()) work = staged_work(copy);
  work.enqueue(queue);
  if (waits) wait_for(queue);
}

void carry_out(const Fill& fill, Timing timing) {
  const Work work = checked_work(fill);
  CUstream_st& stream = stream_at(timing.stream);
  stream.submit(work);
  if (timing.may_block && !is_empty(fill.extent) && type_at(fill.to.data) != cudaMemoryTypeDevice &&
      !stream.frontier.is_captured())
    wait_for(stream.queue);
}

Copy copy_of(const cudaMemcpy3DParms& parameters) {
  const auto& [from_array, from_place, from_memory, to_array, to_place, to_memory, extent, kind] = parameters;
  const cudaArray* const from = from_array ? &array_at(from_array) : nullptr;
  const cudaArray* const to = to_array ? &array_at(to_array) : nullptr;
  require(from == nullptr || to == nullptr || from->texel_bytes() == to->texel_bytes());
  // With an array on one side, x counts its texels on both.
  const cudaArray* const either = from ? from : to;
  const std::size_t element_bytes = either ? either->texel_bytes() : 1;
  const cudaExtent box{extent.width * element_bytes, extent.height, extent.depth};
  return {corner_of(to, to_memory, to_place, box, element_bytes),
          corner_of(from, from_memory, from_place, box, element_bytes), box, kind};
}

}  // namespace isogrid::cc::runtime
