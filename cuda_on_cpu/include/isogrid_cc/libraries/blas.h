#pragma once

// The types and functions of cuBLAS.

#include <stdint.h>

#include "blas_routines.h"
#include "cuComplex.h"
#include "driver_types.h"

#ifdef __cplusplus
extern "C++" {
#include "cuda_bf16.h"
#include "cuda_fp16.h"
}
#endif

#define CUBLASAPI
#define CUBLASWINAPI
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

// clang-format off
typedef enum {
  CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum {
  CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2, CUBLAS_OP_CONJG
} cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
  CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1, CUBLAS_GEMM_ALGO2,
  CUBLAS_GEMM_ALGO3, CUBLAS_GEMM_ALGO4, CUBLAS_GEMM_ALGO5, CUBLAS_GEMM_ALGO6, CUBLAS_GEMM_ALGO7,
  CUBLAS_GEMM_ALGO8, CUBLAS_GEMM_ALGO9, CUBLAS_GEMM_ALGO10, CUBLAS_GEMM_ALGO11, CUBLAS_GEMM_ALGO12,
  CUBLAS_GEMM_ALGO13, CUBLAS_GEMM_ALGO14, CUBLAS_GEMM_ALGO15, CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22,
  CUBLAS_GEMM_ALGO23, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP, CUBLAS_GEMM_ALGO1_TENSOR_OP, CUBLAS_GEMM_ALGO2_TENSOR_OP,
  CUBLAS_GEMM_ALGO3_TENSOR_OP, CUBLAS_GEMM_ALGO4_TENSOR_OP, CUBLAS_GEMM_ALGO5_TENSOR_OP,
  CUBLAS_GEMM_ALGO6_TENSOR_OP, CUBLAS_GEMM_ALGO7_TENSOR_OP, CUBLAS_GEMM_ALGO8_TENSOR_OP,
  CUBLAS_GEMM_ALGO9_TENSOR_OP, CUBLAS_GEMM_ALGO10_TENSOR_OP, CUBLAS_GEMM_ALGO11_TENSOR_OP,
  CUBLAS_GEMM_ALGO12_TENSOR_OP, CUBLAS_GEMM_ALGO13_TENSOR_OP, CUBLAS_GEMM_ALGO14_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP, CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;
typedef enum {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_FP32_EMULATED_BF16X9_MATH, CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77, CUBLAS_COMPUTE_32F_EMULATED_16BFX9, CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT = 79, CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC
} cublasComputeType_t;
typedef enum {
  CUBLAS_EMULATION_STRATEGY_DEFAULT, CUBLAS_EMULATION_STRATEGY_PERFORMANT, CUBLAS_EMULATION_STRATEGY_EAGER
} cublasEmulationStrategy_t;
// clang-format on

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

ISOGRID_CC_RETURNING(const char*, cublasGetStatusName, cublasStatus_t status);
ISOGRID_CC_RETURNING(const char*, cublasGetStatusString, cublasStatus_t status);
ISOGRID_CC_RETURNING(size_t, cublasGetCudartVersion, void);

// Most functions can be called with _v2 after their names, too.
#define ISOGRID_CC_BLAS_AS(name, second_name, ...)         \
  ISOGRID_CC_RETURNING(cublasStatus_t, name, __VA_ARGS__); \
  ISOGRID_CC_EXTERN cublasStatus_t second_name(__VA_ARGS__) ISOGRID_CC_LINKED_AS(name);
#define ISOGRID_CC_BLAS(name, ...) ISOGRID_CC_BLAS_AS(name, name##_v2, __VA_ARGS__)

ISOGRID_CC_BLAS(cublasGetProperty, libraryPropertyType property, int* value)
ISOGRID_CC_BLAS(cublasCreate, cublasHandle_t* handle)
ISOGRID_CC_BLAS(cublasDestroy, cublasHandle_t handle)
ISOGRID_CC_BLAS(cublasGetVersion, cublasHandle_t handle, int* version)
ISOGRID_CC_BLAS(cublasSetWorkspace, cublasHandle_t handle, void* workspace, size_t bytes)

#define ISOGRID_CC_SETTING(name, T)                                \
  ISOGRID_CC_BLAS(cublasSet##name, cublasHandle_t handle, T value) \
  ISOGRID_CC_BLAS(cublasGet##name, cublasHandle_t handle, T* value)

ISOGRID_CC_SETTING(Stream, cudaStream_t)
ISOGRID_CC_SETTING(PointerMode, cublasPointerMode_t)
ISOGRID_CC_SETTING(AtomicsMode, cublasAtomicsMode_t)
ISOGRID_CC_SETTING(MathMode, cublasMath_t)
ISOGRID_CC_SETTING(SmCountTarget, int)
ISOGRID_CC_SETTING(EmulationStrategy, cublasEmulationStrategy_t)

#define ISOGRID_CC_COPIES(name, suffix, ...)                                                              \
  ISOGRID_CC_RETURNING(cublasStatus_t, cublasSet##name##suffix, __VA_ARGS__);                             \
  ISOGRID_CC_RETURNING(cublasStatus_t, cublasGet##name##suffix, __VA_ARGS__);                             \
  ISOGRID_CC_RETURNING(cublasStatus_t, cublasSet##name##Async##suffix, __VA_ARGS__, cudaStream_t stream); \
  ISOGRID_CC_RETURNING(cublasStatus_t, cublasGet##name##Async##suffix, __VA_ARGS__, cudaStream_t stream);

ISOGRID_CC_COPIES(Vector, , int n, int element_bytes, const void* from, int from_step, void* to, int to_step)
ISOGRID_CC_COPIES(Vector, _64, int64_t n, int64_t element_bytes, const void* from, int64_t from_step,
                  void* to, int64_t to_step)
ISOGRID_CC_COPIES(Matrix, , int rows, int cols, int element_bytes, const void* from, int from_ld, void* to,
                  int to_ld)
ISOGRID_CC_COPIES(Matrix, _64, int64_t rows, int64_t cols, int64_t element_bytes, const void* from,
                  int64_t from_ld, void* to, int64_t to_ld)

#define ISOGRID_CC_ROUTINE(name, routine, ...) \
  ISOGRID_CC_BLAS(cublas##name, cublasHandle_t handle, __VA_ARGS__)
#define ISOGRID_CC_ROUTINE_64(name, routine, ...) \
  ISOGRID_CC_BLAS_AS(cublas##name##_64, cublas##name##_v2_64, cublasHandle_t handle, __VA_ARGS__)
#define ISOGRID_CC_BOTH_WIDTHS(list) list(ISOGRID_CC_ROUTINE, int) list(ISOGRID_CC_ROUTINE_64, int64_t)

// clang-format off
ISOGRID_CC_BOTH_WIDTHS(ISOGRID_CC_BLAS_VECTORS)
ISOGRID_CC_BOTH_WIDTHS(ISOGRID_CC_BLAS_MATRIX_AND_VECTOR)
ISOGRID_CC_BOTH_WIDTHS(ISOGRID_CC_BLAS_PRODUCTS)
ISOGRID_CC_BOTH_WIDTHS(ISOGRID_CC_BLAS_MATRICES)
ISOGRID_CC_BLAS_FACTORIZATIONS(ISOGRID_CC_ROUTINE, int)
#ifdef __cplusplus
ISOGRID_CC_BOTH_WIDTHS(ISOGRID_CC_BLAS_HALF_PRODUCTS)
#endif
// clang-format on

#undef ISOGRID_CC_BOTH_WIDTHS
#undef ISOGRID_CC_ROUTINE_64
#undef ISOGRID_CC_ROUTINE
#undef ISOGRID_CC_COPIES
#undef ISOGRID_CC_SETTING
#undef ISOGRID_CC_BLAS
#undef ISOGRID_CC_BLAS_AS

ISOGRID_CC_REFUSED_CALLS("cuBLAS's log", cublasLoggerConfigure, cublasSetLoggerCallback,
                         cublasGetLoggerCallback, cublasXerbla);
ISOGRID_CC_REFUSED_CALLS(
    "this function of cuBLAS", cublasRotgEx, cublasRotmgEx, cublasUint8gemmBias,
    cublasGetEmulationSpecialValuesSupport, cublasSetEmulationSpecialValuesSupport,
    cublasGetFixedPointEmulationMantissaControl, cublasSetFixedPointEmulationMantissaControl,
    cublasGetFixedPointEmulationMaxMantissaBitCount, cublasSetFixedPointEmulationMaxMantissaBitCount,
    cublasGetFixedPointEmulationMantissaBitOffset, cublasSetFixedPointEmulationMantissaBitOffset,
    cublasGetFixedPointEmulationMantissaBitCountPointer, cublasSetFixedPointEmulationMantissaBitCountPointer);
