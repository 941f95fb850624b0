// cublasSetMatrix and its kin.

#include "libraries/blas/numbers.hpp"
#include "runtime/transfers.hpp"

using namespace isogrid::cc::runtime;
using isogrid::Index;

namespace {

constexpr Timing blocking{nullptr, true};
constexpr Timing on(cudaStream_t stream) { return {stream, false}; }

cublasStatus_t copy_matrix(Index rows, Index cols, Index element_bytes, const void* from, Index from_ld,
                           void* to, Index to_ld, Timing timing) {
  if (rows < 0 || cols < 0 || element_bytes <= 0 || from_ld <= 0 || to_ld <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto bytes = [&](Index elements) { return static_cast<std::size_t>(elements * element_bytes); };
  const cudaError_t error = answer_aside([&] {
    require(cols <= 1 || (rows <= from_ld && rows <= to_ld));
    const Copy copy{{to, bytes(to_ld)},
                    {from, bytes(from_ld)},
                    {bytes(rows), static_cast<std::size_t>(cols), 1},
                    cudaMemcpyDefault};
    pass(with_device([&] { carry_out(copy, timing); }));
  });
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

cublasStatus_t copy_vector(Index n, Index element_bytes, const void* from, Index from_step, void* to,
                           Index to_step, Timing timing) {
  if (from_step == 1 && to_step == 1) return copy_matrix(n, 1, element_bytes, from, 1, to, 1, timing);
  return copy_matrix(1, n, element_bytes, from, from_step, to, to_step, timing);
}

}  // namespace

#define ISOGRID_CC_COPIES(verb, suffix, Int)                                                                \
  cublasStatus_t cublas##verb##Vector##suffix(Int n, Int each, const void* from, Int from_step, void* to,   \
                                              Int to_step) {                                                \
    return copy_vector(n, each, from, from_step, to, to_step, blocking);                                    \
  }                                                                                                         \
  cublasStatus_t cublas##verb##VectorAsync##suffix(Int n, Int each, const void* from, Int from_step,        \
                                                   void* to, Int to_step, cudaStream_t stream) {            \
    return copy_vector(n, each, from, from_step, to, to_step, on(stream));                                  \
  }                                                                                                         \
  cublasStatus_t cublas##verb##Matrix##suffix(Int rows, Int cols, Int each, const void* from, Int from_ld,  \
                                              void* to, Int to_ld) {                                        \
    return copy_matrix(rows, cols, each, from, from_ld, to, to_ld, blocking);                               \
  }                                                                                                         \
  cublasStatus_t cublas##verb##MatrixAsync##suffix(Int rows, Int cols, Int each, const void* from,          \
                                                   Int from_ld, void* to, Int to_ld, cudaStream_t stream) { \
    return copy_matrix(rows, cols, each, from, from_ld, to, to_ld, on(stream));                             \
  }

ISOGRID_CC_COPIES(Set, , int)
ISOGRID_CC_COPIES(Get, , int)
ISOGRID_CC_COPIES(Set, _64, int64_t)
ISOGRID_CC_COPIES(Get, _64, int64_t)
