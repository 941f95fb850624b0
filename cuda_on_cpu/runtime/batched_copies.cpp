// The copies of a batch have no order among themselves, so they may as well run one after another.

#include <span>

#include "runtime/arrays.hpp"
#include "runtime/streams.hpp"
#include "runtime/transfers.hpp"

using namespace isogrid::cc::runtime;

namespace {

struct BatchedCopy {
  Copy copy;
  cudaMemcpySrcAccessOrder order;
};

void carry_out_all(const std::vector<BatchedCopy>& batch, cudaStream_t handle) {
  CUstream_st& stream = stream_at(handle);
  require(!batch.empty() && !stream.is_legacy());
  stream.frontier.require_not_captured();
  std::vector<Work> works;
  for (const auto& [copy, order] : batch) {
    require(order >= cudaMemcpySrcAccessOrderStream && order <= cudaMemcpySrcAccessOrderAny);
    works.push_back(checked_work(copy));
    if (order == cudaMemcpySrcAccessOrderDuringApiCall && !stream.queue_for_more_work().is_idle())
      works.back() = staged_work(copy);
  }
  for (Work& work : works) stream.submit(std::move(work));
}

/// Lengths count the texels of an array on either side, or else bytes.
void describe(const cudaMemcpy3DOperand& side, cudaExtent extent, std::size_t element_bytes,
              cudaArray_t& array, cudaPos& position, cudaPitchedPtr& memory) {
  if (side.type == cudaMemcpyOperandTypeArray) {
    const auto [x, y, z] = side.op.array.offset;
    array = side.op.array.array;
    position = {x, y, z};
    return;
  }
  require(side.type == cudaMemcpyOperandTypePointer);
  const auto& [data, row_length, layer_height, hint] = side.op.ptr;
  memory = {data, (row_length > 0 ? row_length : extent.width) * element_bytes, extent.width,
            layer_height > 0 ? layer_height : extent.height};
}

Copy copy_in(const cudaMemcpy3DBatchOp& given) {
  const cudaMemcpy3DOperand& either = given.src.type == cudaMemcpyOperandTypeArray ? given.src : given.dst;
  const std::size_t element_bytes =
      either.type == cudaMemcpyOperandTypeArray ? array_at(either.op.array.array).texel_bytes() : 1;
  cudaMemcpy3DParms p{};
  p.extent = given.extent;
  p.kind = cudaMemcpyDefault;
  describe(given.src, given.extent, element_bytes, p.srcArray, p.srcPos, p.srcPtr);
  describe(given.dst, given.extent, element_bytes, p.dstArray, p.dstPos, p.dstPtr);
  return copy_of(p);
}

}  // namespace

// NOLINTBEGIN(readability-non-const-parameter): the signature is CUDA's.
cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* bytes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* first_copies,
                                 size_t attribute_count, cudaStream_t stream) {
  return with_device([&] {
    require(to != nullptr && from != nullptr && bytes != nullptr && attributes != nullptr);
    require(attribute_count > 0 && attribute_count <= count && at(first_copies) == 0);
    std::vector<BatchedCopy> batch;
    for (size_t i = 0, own = 0; i < count; ++i) {
      if (own + 1 < attribute_count && first_copies[own + 1] == i) ++own;
      batch.push_back(
          {{{to[i]}, {from[i]}, {bytes[i], 1, 1}, cudaMemcpyDefault}, attributes[own].srcAccessOrder});
    }
    carry_out_all(batch, stream);
  });
}
// NOLINTEND(readability-non-const-parameter)

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies, unsigned long long flags,
                                   cudaStream_t stream) {
  return with_device([&] {
    require(copies != nullptr && flags == 0);
    std::vector<BatchedCopy> batch;
    for (const cudaMemcpy3DBatchOp& copy : std::span{copies, count})
      batch.push_back({copy_in(copy), copy.srcAccessOrder});
    carry_out_all(batch, stream);
  });
}
