#pragma once

// Level 3 on memory of any kind. Each call returns when its work is done.

#include "blas.h"

typedef struct cublasXtContext* cublasXtHandle_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;

#define ISOGRID_CC_XT(name, ...) ISOGRID_CC_RETURNING(cublasStatus_t, cublasXt##name, __VA_ARGS__);

ISOGRID_CC_XT(Create, cublasXtHandle_t* handle)
ISOGRID_CC_XT(Destroy, cublasXtHandle_t handle)
ISOGRID_CC_XT(DeviceSelect, cublasXtHandle_t handle, int count, int devices[])
ISOGRID_CC_XT(SetBlockDim, cublasXtHandle_t handle, int side)
ISOGRID_CC_XT(GetBlockDim, cublasXtHandle_t handle, int* side)
ISOGRID_CC_XT(SetPinningMemMode, cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode)
ISOGRID_CC_XT(GetPinningMemMode, cublasXtHandle_t handle, cublasXtPinnedMemMode_t* mode)

#define ISOGRID_CC_XT_GEMM(F, Int, X, T, R)                                                             \
  F(X##gemm, gemm, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c, Int ldc)
#define ISOGRID_CC_ROUTINE(name, routine, ...) ISOGRID_CC_XT(name, cublasXtHandle_t handle, __VA_ARGS__)

ISOGRID_CC_FOR_ALL(ISOGRID_CC_XT_GEMM, ISOGRID_CC_ROUTINE, size_t)
ISOGRID_CC_BLAS_LEVEL_3(ISOGRID_CC_ROUTINE, size_t)

#undef ISOGRID_CC_ROUTINE
#undef ISOGRID_CC_XT

ISOGRID_CC_REFUSED_CALLS("this function of cuBLASXt", cublasXtGetNumBoards, cublasXtMaxBoards,
                         cublasXtSetCpuRoutine, cublasXtSetCpuRatio, cublasXtSspmm, cublasXtDspmm,
                         cublasXtCspmm, cublasXtZspmm);
