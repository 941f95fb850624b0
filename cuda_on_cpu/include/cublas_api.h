#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

// cuBLAS, on OpenBLAS. Programs test the guard, so it keeps CUDA's name.

#include "isogrid_cc/libraries/blas.h"

#ifdef __cplusplus
extern "C++" {

// The forms that take a data type for the compute type, as before CUDA 11.

static inline cublasStatus_t cublasMigrateComputeType(cublasHandle_t, cudaDataType type,
                                                      cublasComputeType_t* compute) {
  switch (type) {
    case CUDA_R_16F: *compute = CUBLAS_COMPUTE_16F; break;
    case CUDA_R_32I: *compute = CUBLAS_COMPUTE_32I; break;
    case CUDA_R_32F:
    case CUDA_C_32F: *compute = CUBLAS_COMPUTE_32F; break;
    case CUDA_R_64F:
    case CUDA_C_64F: *compute = CUBLAS_COMPUTE_64F; break;
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
  }
  return CUBLAS_STATUS_SUCCESS;
}

#define ISOGRID_CC_EARLIER_FORM(name, arguments, ...)                                                       \
  static inline cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,  \
                                    int m, int n, int k, const void* alpha, __VA_ARGS__, cudaDataType type, \
                                    cublasGemmAlgo_t algorithm) {                                           \
    cublasComputeType_t compute = CUBLAS_COMPUTE_32F;                                                       \
    if (const cublasStatus_t status = cublasMigrateComputeType(handle, type, &compute)) return status;      \
    return name(handle, op_a, op_b, m, n, k, alpha, ISOGRID_CC_UNPACK arguments, compute, algorithm);       \
  }
#define ISOGRID_CC_UNPACK(...) __VA_ARGS__

ISOGRID_CC_EARLIER_FORM(cublasGemmEx, (a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc), const void* a,
                        cudaDataType a_type, int lda, const void* b, cudaDataType b_type, int ldb,
                        const void* beta, void* c, cudaDataType c_type, int ldc)
ISOGRID_CC_EARLIER_FORM(cublasGemmBatchedEx, (a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, count),
                        const void* const a[], cudaDataType a_type, int lda, const void* const b[],
                        cudaDataType b_type, int ldb, const void* beta, void* const c[], cudaDataType c_type,
                        int ldc, int count)
ISOGRID_CC_EARLIER_FORM(cublasGemmStridedBatchedEx,
                        (a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride,
                         count),
                        const void* a, cudaDataType a_type, int lda, long long a_stride, const void* b,
                        cudaDataType b_type, int ldb, long long b_stride, const void* beta, void* c,
                        cudaDataType c_type, int ldc, long long c_stride, int count)

#undef ISOGRID_CC_UNPACK
#undef ISOGRID_CC_EARLIER_FORM

}  // extern "C++"
#endif

#endif
