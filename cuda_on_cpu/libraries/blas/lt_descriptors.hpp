#pragma once

#include <cstring>

#include "cublasLt.h"
#include "libraries/blas/calls.hpp"

namespace isogrid::cc::blas {

template <class T, class Descriptor>
T attribute_of(const Descriptor& descriptor, unsigned attribute) {
  T value;
  std::memcpy(static_cast<void*>(&value), &descriptor.data[attribute], sizeof(T));
  return value;
}

/// A batch of matrices, as a layout and an operation show them. One in row-major order is stored transposed.
struct Matrices {
  /// Refuses a layout that is invalid or not supported. `name` is for messages.
  Matrices(const Call& call, const char* name, const void* data, cublasLtMatrixLayout_t layout,
           Op op = CUBLAS_OP_N);

  Operand item(const Access& access, Index index) const { return shape.at(access.item(batch, index)); }
  cudaDataType type() const { return batch.first.type; }

  Operand shape;
  Batch batch{Pointer{}};
  Index count;
};

/// Like `blas_call`.
cublasStatus_t lt_call(const char* name, cublasLtHandle_t handle, cudaStream_t stream,
                       detail::FunctionRef<void(const Call&)> body);

}  // namespace isogrid::cc::blas
