#pragma once

// cuBLASLt. It has one algorithm, which needs no workspace.

#include <stdio.h>

#include "cublas_api.h"

// clang-format off
typedef enum {
  CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW, CUBLASLT_ORDER_COL32, CUBLASLT_ORDER_COL4_4R2_8C,
  CUBLASLT_ORDER_COL32_2R_4R4
} cublasLtOrder_t;
typedef enum { CUBLASLT_BATCH_MODE_STRIDED, CUBLASLT_BATCH_MODE_POINTER_ARRAY } cublasLtBatchMode_t;
typedef enum {
  CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
  CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST
} cublasLtPointerMode_t;
typedef enum {
  CUBLASLT_EPILOGUE_DEFAULT = 1, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_AUX = 130,
  CUBLASLT_EPILOGUE_BIAS = 4, CUBLASLT_EPILOGUE_RELU_BIAS = 6, CUBLASLT_EPILOGUE_RELU_AUX_BIAS = 134,
  CUBLASLT_EPILOGUE_DRELU = 136, CUBLASLT_EPILOGUE_DRELU_BGRAD = 152, CUBLASLT_EPILOGUE_GELU = 32,
  CUBLASLT_EPILOGUE_GELU_AUX = 160, CUBLASLT_EPILOGUE_GELU_BIAS = 36, CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 164,
  CUBLASLT_EPILOGUE_DGELU = 192, CUBLASLT_EPILOGUE_DGELU_BGRAD = 208, CUBLASLT_EPILOGUE_BGRADA = 256,
  CUBLASLT_EPILOGUE_BGRADB = 512
} cublasLtEpilogue_t;
typedef enum {
  CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F, CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3,
  CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F,
  CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F, CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F,
  CUBLASLT_MATMUL_MATRIX_SCALE_END
} cublasLtMatmulMatrixScale_t;
typedef enum {
  CUBLASLT_REDUCTION_SCHEME_NONE, CUBLASLT_REDUCTION_SCHEME_INPLACE, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE,
  CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE = 4, CUBLASLT_REDUCTION_SCHEME_MASK = 7
} cublasLtReductionScheme_t;
typedef enum {
  CUBLASLT_SEARCH_BEST_FIT, CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID, CUBLASLT_SEARCH_RESERVED_02,
  CUBLASLT_SEARCH_RESERVED_03, CUBLASLT_SEARCH_RESERVED_04, CUBLASLT_SEARCH_RESERVED_05,
  CUBLASLT_SEARCH_RESERVED_06, CUBLASLT_SEARCH_RESERVED_07, CUBLASLT_SEARCH_RESERVED_08,
  CUBLASLT_SEARCH_RESERVED_09
} cublasLtMatmulSearch_t;
typedef enum {
  CUBLASLT_MATRIX_LAYOUT_TYPE, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_MATRIX_LAYOUT_ROWS,
  CUBLASLT_MATRIX_LAYOUT_COLS, CUBLASLT_MATRIX_LAYOUT_LD, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET,
  CUBLASLT_MATRIX_LAYOUT_BATCH_MODE
} cublasLtMatrixLayoutAttribute_t;
typedef enum {
  CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUBLASLT_MATMUL_DESC_POINTER_MODE,
  CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB, CUBLASLT_MATMUL_DESC_TRANSC,
  CUBLASLT_MATMUL_DESC_FILL_MODE, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_MATMUL_DESC_BIAS_POINTER,
  CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE,
  CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET,
  CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER,
  CUBLASLT_MATMUL_DESC_FAST_ACCUM, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
  CUBLASLT_MATMUL_DESC_A_SCALE_MODE = 31, CUBLASLT_MATMUL_DESC_B_SCALE_MODE,
  CUBLASLT_MATMUL_DESC_C_SCALE_MODE, CUBLASLT_MATMUL_DESC_D_SCALE_MODE,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE, CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE, CUBLASLT_MATMUL_DESC_EMULATION_DESCRIPTOR
} cublasLtMatmulDescAttributes_t;
typedef enum {
  CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE,
  CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB
} cublasLtMatrixTransformDescAttributes_t;
typedef enum {
  CUBLASLT_MATMUL_PREF_SEARCH_MODE, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
  CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK = 3, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES = 5,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT,
  CUBLASLT_MATMUL_PREF_IMPL_MASK = 12
} cublasLtMatmulPreferenceAttributes_t;
typedef enum {
  CUBLASLT_ALGO_CONFIG_ID, CUBLASLT_ALGO_CONFIG_TILE_ID, CUBLASLT_ALGO_CONFIG_SPLITK_NUM,
  CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME, CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING,
  CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION, CUBLASLT_ALGO_CONFIG_STAGES_ID, CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID,
  CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID
} cublasLtMatmulAlgoConfigAttributes_t;
// clang-format on

typedef struct cublasLtContext* cublasLtHandle_t;

#define ISOGRID_CC_LT(name, ...) ISOGRID_CC_RETURNING(cublasStatus_t, cublasLt##name, __VA_ARGS__)

ISOGRID_CC_RETURNING(const char*, cublasLtGetStatusName, cublasStatus_t status);
ISOGRID_CC_RETURNING(const char*, cublasLtGetStatusString, cublasStatus_t status);
ISOGRID_CC_RETURNING(size_t, cublasLtGetVersion, void);
ISOGRID_CC_RETURNING(size_t, cublasLtGetCudartVersion, void);
ISOGRID_CC_LT(GetProperty, libraryPropertyType property, int* value);
ISOGRID_CC_LT(Create, cublasLtHandle_t* handle);
ISOGRID_CC_LT(Destroy, cublasLtHandle_t handle);

// A descriptor has a word for each attribute, by its number.
#define ISOGRID_CC_DESCRIPTOR(name, words, Attribute)                                                      \
  typedef struct {                                                                                         \
    uint64_t data[words];                                                                                  \
  } cublasLt##name##Opaque_t, *cublasLt##name##_t;                                                         \
  ISOGRID_CC_LT(name##Destroy, cublasLt##name##_t descriptor);                                             \
  ISOGRID_CC_LT(name##SetAttribute, cublasLt##name##_t descriptor, Attribute attribute, const void* value, \
                size_t bytes);                                                                             \
  ISOGRID_CC_LT(name##GetAttribute, cublasLt##name##_t descriptor, Attribute attribute, void* value,       \
                size_t bytes, size_t* bytes_written)

ISOGRID_CC_DESCRIPTOR(MatrixLayout, 9, cublasLtMatrixLayoutAttribute_t);
ISOGRID_CC_LT(MatrixLayoutCreate, cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
              uint64_t cols, int64_t ld);
ISOGRID_CC_LT(MatrixLayoutInit, cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows,
              uint64_t cols, int64_t ld);

ISOGRID_CC_DESCRIPTOR(MatmulDesc, 39, cublasLtMatmulDescAttributes_t);
ISOGRID_CC_LT(MatmulDescCreate, cublasLtMatmulDesc_t* product, cublasComputeType_t compute,
              cudaDataType scale_type);
ISOGRID_CC_LT(MatmulDescInit, cublasLtMatmulDesc_t product, cublasComputeType_t compute,
              cudaDataType scale_type);

ISOGRID_CC_DESCRIPTOR(MatrixTransformDesc, 4, cublasLtMatrixTransformDescAttributes_t);
ISOGRID_CC_LT(MatrixTransformDescCreate, cublasLtMatrixTransformDesc_t* transform, cudaDataType scale_type);
ISOGRID_CC_LT(MatrixTransformDescInit, cublasLtMatrixTransformDesc_t transform, cudaDataType scale_type);

ISOGRID_CC_DESCRIPTOR(MatmulPreference, 13, cublasLtMatmulPreferenceAttributes_t);
ISOGRID_CC_LT(MatmulPreferenceCreate, cublasLtMatmulPreference_t* preference);
ISOGRID_CC_LT(MatmulPreferenceInit, cublasLtMatmulPreference_t preference);

#undef ISOGRID_CC_DESCRIPTOR

typedef struct {
  uint64_t data[9];
} cublasLtMatmulAlgo_t;

typedef struct {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
  int reserved[4];
} cublasLtMatmulHeuristicResult_t;

ISOGRID_CC_LT(MatmulAlgoGetHeuristic, cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
              cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t preference, int room,
              cublasLtMatmulHeuristicResult_t results[], int* count);
ISOGRID_CC_LT(MatmulAlgoCheck, cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
              cublasLtMatrixLayout_t d, const cublasLtMatmulAlgo_t* algorithm,
              cublasLtMatmulHeuristicResult_t* result);
ISOGRID_CC_LT(MatmulAlgoGetIds, cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType scale_type,
              cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d, int room, int ids[],
              int* count);
ISOGRID_CC_LT(MatmulAlgoInit, cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType scale_type,
              cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d, int id,
              cublasLtMatmulAlgo_t* algorithm);
ISOGRID_CC_LT(MatmulAlgoConfigSetAttribute, cublasLtMatmulAlgo_t* algorithm,
              cublasLtMatmulAlgoConfigAttributes_t attribute, const void* value, size_t bytes);
ISOGRID_CC_LT(MatmulAlgoConfigGetAttribute, const cublasLtMatmulAlgo_t* algorithm,
              cublasLtMatmulAlgoConfigAttributes_t attribute, void* value, size_t bytes,
              size_t* bytes_written);

ISOGRID_CC_LT(Matmul, cublasLtHandle_t handle, cublasLtMatmulDesc_t product, const void* alpha, const void* a,
              cublasLtMatrixLayout_t a_layout, const void* b, cublasLtMatrixLayout_t b_layout,
              const void* beta, const void* c, cublasLtMatrixLayout_t c_layout, void* d,
              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* algorithm, void* workspace,
              size_t workspace_bytes, cudaStream_t stream);
ISOGRID_CC_LT(MatrixTransform, cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t transform,
              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout, const void* beta,
              const void* b, cublasLtMatrixLayout_t b_layout, void* c, cublasLtMatrixLayout_t c_layout,
              cudaStream_t stream);

#undef ISOGRID_CC_LT

ISOGRID_CC_REFUSED_CALLS("cuBLASLt's log", cublasLtLoggerSetCallback, cublasLtLoggerSetFile,
                         cublasLtLoggerOpenFile, cublasLtLoggerSetLevel, cublasLtLoggerSetMask,
                         cublasLtLoggerForceDisable);
ISOGRID_CC_REFUSED_CALLS("tuning cuBLASLt", cublasLtMatmulAlgoCapGetAttribute,
                         cublasLtHeuristicsCacheGetCapacity, cublasLtHeuristicsCacheSetCapacity,
                         cublasLtDisableCpuInstructionsSetMask, cublasLtEmulationDescInit,
                         cublasLtEmulationDescCreate, cublasLtEmulationDescDestroy,
                         cublasLtEmulationDescSetAttribute, cublasLtEmulationDescGetAttribute);
ISOGRID_CC_REFUSED_TYPES("tuning cuBLASLt", cublasLtMatmulTile_t, cublasLtMatmulStages_t,
                         cublasLtClusterShape_t, cublasLtMatmulInnerShape_t,
                         cublasLtMatmulAlgoCapAttributes_t, cublasLtEmulationDesc_t);
