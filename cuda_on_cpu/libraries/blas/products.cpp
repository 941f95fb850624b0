// Products of general matrices, with vectors or with each other. A single one is a batch of one.

#include "libraries/blas/products.hpp"

namespace isogrid::cc::blas {

cudaDataType scale_type_of(const Call& call, cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                           cudaDataType c) {
  const auto is_of = [&](std::initializer_list<cudaDataType> inputs, cudaDataType output) {
    return a == b && std::ranges::count(inputs, a) > 0 && c == output;
  };
  const auto only_if = [&](bool is_supported, cudaDataType scale) {
    call.require_supported(is_supported,
                           "the types of the matrices do not go together, or not with this compute type");
    return scale;
  };
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return only_if(is_of({CUDA_R_16F}, CUDA_R_16F), c);
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return only_if(is_of({CUDA_R_8I}, CUDA_R_32I), c);
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
      return only_if(is_of({c}, CUDA_R_64F) || is_of({c}, CUDA_C_64F), c);
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
      return only_if(is_of({c}, CUDA_R_16F) || is_of({c}, CUDA_R_16BF) ||
                         is_of({c, CUDA_R_16F, CUDA_R_16BF, CUDA_R_8I}, CUDA_R_32F) ||
                         is_of({c, CUDA_C_8I}, CUDA_C_32F),
                     arithmetic_for(c));
  }
  call.refuse("it knows no such compute type", CUBLAS_STATUS_NOT_SUPPORTED);
}

void multiply_matrices(char op_a, char op_b, Number alpha, const Matrix& a, const Matrix& b, Number beta,
                       const Matrix& c) {
  const cudaDataType type = arithmetic_for(c.at.type);
  const Widened left{a, type}, right{b, type}, sums{c, type, beta != 0.0};
  const Index k = op_a == 'N' ? a.cols : a.rows;
  openblas(type, "?gemm",
           {op_a, op_b, c.rows, c.cols, k, alpha, left.at(), left.ld(), right.at(), right.ld(), beta,
            sums.at(), sums.ld()});
  sums.write_back();
}

namespace {

void gemv_batched(const Call& call, Op op, Index m, Index n, Pointer alpha, Batch a, Index lda, Batch x,
                  Index incx, Pointer beta, Batch y, Index incy, Index count) {
  const char how = call.letter(op);
  call.require_sizes({m, n, count});
  call.require_ld("lda", lda, m);
  call.require_increments({incy});
  if (m == 0 || n == 0 || count == 0) return;
  call.submit([=, of_product = call.scalar(alpha), of_old = call.scalar(beta)](const Access& access) {
    const cudaDataType type = arithmetic_for(y.first.type);
    const Number p = access.value(of_product), q = access.value(of_old);
    for (Index i = 0; i < count; ++i) {
      const Widened matrix{access.read({access.item(a, i), m, n, lda}), type};
      const Widened from{access.read(vector_of(access.item(x, i), how == 'N' ? n : m, incx)), type};
      const Widened to{access.update(vector_of(access.item(y, i), how == 'N' ? m : n, incy), q), type,
                       q != 0.0};
      openblas(type, "?gemv",
               {how, m, n, p, matrix.at(), matrix.ld(), from.at(), from.increment(incx), q, to.at(),
                to.increment(incy)});
      to.write_back();
    }
  });
}

void gemv_strided(const Call& call, Op op, Index m, Index n, Pointer alpha, Pointer a, Index lda,
                  Index a_stride, Pointer x, Index incx, Index x_stride, Pointer beta, Pointer y, Index incy,
                  Index y_stride, Index count) {
  gemv_batched(call, op, m, n, alpha, {a, a_stride}, lda, {x, x_stride}, incx, beta, {y, y_stride}, incy,
               count);
}

void gemv(const Call& call, Op op, Index m, Index n, Pointer alpha, Pointer a, Index lda, Pointer x,
          Index incx, Pointer beta, Pointer y, Index incy) {
  gemv_batched(call, op, m, n, alpha, a, lda, x, incx, beta, y, incy, 1);
}

void gemm_batched(const Call& call, Op op_a, Op op_b, Index m, Index n, Index k, Pointer alpha, Batch a,
                  Index lda, Batch b, Index ldb, Pointer beta, Batch c, Index ldc, Index count) {
  const char how_a = call.letter(op_a), how_b = call.letter(op_b);
  call.require_sizes({m, n, k, count});
  call.require_ld("lda", before(op_a, {}, m, k, lda));
  call.require_ld("ldb", before(op_b, {}, k, n, ldb));
  call.require_ld("ldc", ldc, m);
  if (m == 0 || n == 0 || count == 0) return;
  call.submit([=, of_product = call.scalar(alpha), of_old = call.scalar(beta)](const Access& access) {
    const Number p = access.value(of_product), q = access.value(of_old);
    const Index terms = p != 0.0 ? k : 0;
    for (Index i = 0; i < count; ++i) {
      const Matrix left = access.read(before(op_a, access.item(a, i), m, terms, lda));
      const Matrix right = access.read(before(op_b, access.item(b, i), terms, n, ldb));
      multiply_matrices(how_a, how_b, p, left, right, q, access.update({access.item(c, i), m, n, ldc}, q));
    }
  });
}

#define ISOGRID_CC_SHAPE const Call &call, Op op_a, Op op_b, Index m, Index n, Index k

void gemm_strided(ISOGRID_CC_SHAPE, Pointer alpha, Pointer a, Index lda, Index a_stride, Pointer b, Index ldb,
                  Index b_stride, Pointer beta, Pointer c, Index ldc, Index c_stride, Index count) {
  gemm_batched(call, op_a, op_b, m, n, k, alpha, {a, a_stride}, lda, {b, b_stride}, ldb, beta, {c, c_stride},
               ldc, count);
}

void gemm(ISOGRID_CC_SHAPE, Pointer alpha, Pointer a, Index lda, Pointer b, Index ldb, Pointer beta,
          Pointer c, Index ldc) {
  gemm_batched(call, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1);
}

void gemm_batched_ex(ISOGRID_CC_SHAPE, const void* alpha, const void* const* a, cudaDataType a_type,
                     Index lda, const void* const* b, cudaDataType b_type, Index ldb, const void* beta,
                     const void* const* c, cudaDataType c_type, Index ldc, Index count,
                     cublasComputeType_t compute, cublasGemmAlgo_t) {
  const cudaDataType scale = scale_type_of(call, compute, a_type, b_type, c_type);
  gemm_batched(call, op_a, op_b, m, n, k, {alpha, scale}, {a, a_type}, lda, {b, b_type}, ldb, {beta, scale},
               {c, c_type}, ldc, count);
}

void gemm_strided_ex(ISOGRID_CC_SHAPE, const void* alpha, const void* a, cudaDataType a_type, Index lda,
                     Index a_stride, const void* b, cudaDataType b_type, Index ldb, Index b_stride,
                     const void* beta, void* c, cudaDataType c_type, Index ldc, Index c_stride, Index count,
                     cublasComputeType_t compute, cublasGemmAlgo_t) {
  const cudaDataType scale = scale_type_of(call, compute, a_type, b_type, c_type);
  gemm_strided(call, op_a, op_b, m, n, k, {alpha, scale}, {a, a_type}, lda, a_stride, {b, b_type}, ldb,
               b_stride, {beta, scale}, {c, c_type}, ldc, c_stride, count);
}

void gemm_ex(ISOGRID_CC_SHAPE, const void* alpha, const void* a, cudaDataType a_type, Index lda,
             const void* b, cudaDataType b_type, Index ldb, const void* beta, void* c, cudaDataType c_type,
             Index ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  gemm_strided_ex(call, op_a, op_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0, beta, c, c_type,
                  ldc, 0, 1, compute, algorithm);
}

void gemm_mixed(ISOGRID_CC_SHAPE, Pointer alpha, const void* a, cudaDataType a_type, Index lda, const void* b,
                cudaDataType b_type, Index ldb, Pointer beta, void* c, cudaDataType c_type, Index ldc) {
  call.require_supported(scale_type_of(call, CUBLAS_COMPUTE_32F, a_type, b_type, c_type) == alpha.type,
                         "it does not mix real and complex numbers");
  gemm(call, op_a, op_b, m, n, k, alpha, {a, a_type}, lda, {b, b_type}, ldb, beta, {c, c_type}, ldc);
}

/// Each group is a batch, with its own entry in the host's arrays.
template <class Int>
void gemm_grouped(const Call& call, const Op* op_a, const Op* op_b, const Int* m, const Int* n, const Int* k,
                  Pointer alpha, Batch a, const Int* lda, Batch b, const Int* ldb, Pointer beta, Batch c,
                  const Int* ldc, Index groups, const Int* counts) {
  call.require_sizes({groups});
  if (groups > 0) call.require_given({op_a, op_b, m, n, k, lda, ldb, ldc, counts});
  call.require_supported(!call.has_scalars_on_device(), "it takes alpha and beta only from the host");
  for (Index g = 0; g < groups; ++g) {
    gemm_batched(call, op_a[g], op_b[g], m[g], n[g], k[g], alpha + g, a, lda[g], b, ldb[g], beta + g, c,
                 ldc[g], counts[g]);
    for (Batch* batch : {&a, &b, &c}) *batch = batch->from(counts[g]);
  }
}

template <class Int>
void gemm_grouped_ex(const Call& call, const Op* op_a, const Op* op_b, const Int* m, const Int* n,
                     const Int* k, const void* alpha, const void* const* a, cudaDataType a_type,
                     const Int* lda, const void* const* b, cudaDataType b_type, const Int* ldb,
                     const void* beta, const void* const* c, cudaDataType c_type, const Int* ldc,
                     Index groups, const Int* counts, cublasComputeType_t compute) {
  const cudaDataType scale = scale_type_of(call, compute, a_type, b_type, c_type);
  gemm_grouped(call, op_a, op_b, m, n, k, {alpha, scale}, {a, a_type}, lda, {b, b_type}, ldb, {beta, scale},
               {c, c_type}, ldc, groups, counts);
}

}  // namespace

ISOGRID_CC_BLAS_PRODUCTS(ISOGRID_CC_ROUTINE, int)
ISOGRID_CC_BLAS_PRODUCTS(ISOGRID_CC_ROUTINE_64, int64_t)
ISOGRID_CC_BLAS_HALF_PRODUCTS(ISOGRID_CC_ROUTINE, int)
ISOGRID_CC_BLAS_HALF_PRODUCTS(ISOGRID_CC_ROUTINE_64, int64_t)
ISOGRID_CC_FOR_ALL(ISOGRID_CC_XT_GEMM, ISOGRID_CC_ROUTINE_XT, size_t)

}  // namespace isogrid::cc::blas
