#include "libraries/blas/lt_descriptors.hpp"

#include <string_view>

#include "core/text.hpp"

namespace isogrid::cc::blas {

Matrices::Matrices(const Call& call, const char* name, const void* data, cublasLtMatrixLayout_t layout,
                   Op op) {
  using detail::text;
  if (layout == nullptr) call.refuse(text("the layout of ", name, " is a null pointer"));
  const auto size = [&](unsigned attribute) { return attribute_of<Index>(*layout, attribute); };
  const auto word = [&](unsigned attribute) { return attribute_of<int>(*layout, attribute); };
  const Pointer first{data, static_cast<cudaDataType>(word(CUBLASLT_MATRIX_LAYOUT_TYPE))};
  const Index rows = size(CUBLASLT_MATRIX_LAYOUT_ROWS), cols = size(CUBLASLT_MATRIX_LAYOUT_COLS),
              ld = size(CUBLASLT_MATRIX_LAYOUT_LD);
  const int order = word(CUBLASLT_MATRIX_LAYOUT_ORDER);
  const bool is_by_rows = order == CUBLASLT_ORDER_ROW;
  const char how = call.letter(op) == 'C' && !is_complex(first.type) ? 'T' : call.letter(op);
  count = word(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
  call.require_sizes({rows, cols, count});
  call.require_supported(std::max({rows, cols, ld}) <= INT_MAX, "OpenBLAS takes no size over 2^31 - 1");
  call.require_supported(bytes_of(first.type) > 0, "isogrid-cc does not support matrices of this type");
  call.require_supported(
      (is_by_rows ? how != 'C' : order == CUBLASLT_ORDER_COL) &&
          size(CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET) == 0,
      "isogrid-cc does not support tiled or planar matrices, or conjugated ones in row-major order");
  if (is_by_rows)
    shape = {{first, cols, rows, ld}, how == 'N' ? 'T' : 'N'};
  else
    shape = {{first, rows, cols, ld}, how};
  call.require_ld(text("the ld of ", name).c_str(), shape.stored);
  if (word(CUBLASLT_MATRIX_LAYOUT_BATCH_MODE) == CUBLASLT_BATCH_MODE_POINTER_ARRAY)
    batch = {static_cast<const void* const*>(data), first.type};
  else
    batch = {first, size(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)};
}

cublasStatus_t lt_call(const char* name, cublasLtHandle_t handle, cudaStream_t stream,
                       detail::FunctionRef<void(const Call&)> body) {
  const cublasContext settings{.stream = stream};
  return blas_call(name, handle != nullptr ? &settings : nullptr, body);
}

namespace {

/// A digit for each attribute, by its number: its size in bytes, or 0 if there is none.
template <class Descriptor>
constexpr std::string_view sizes;
template <>
constexpr std::string_view sizes<cublasLtMatrixLayoutOpaque_t> = "448884884";
template <>
constexpr std::string_view sizes<cublasLtMatmulDescOpaque_t> = "444444448088888408888848814000044444848";
template <>
constexpr std::string_view sizes<cublasLtMatrixTransformDescOpaque_t> = "4444";
template <>
constexpr std::string_view sizes<cublasLtMatmulPreferenceOpaque_t> = "4804044444008";
template <>
constexpr std::string_view sizes<cublasLtMatmulAlgo_t> = "444444422";

template <class Descriptor>
std::size_t size_of(const Descriptor* descriptor, unsigned attribute) {
  static_assert(sizes<Descriptor>.size() == std::extent_v<decltype(Descriptor::data)>);
  return descriptor != nullptr && attribute < sizes<Descriptor>.size() ? sizes<Descriptor>[attribute] - '0'
                                                                       : 0;
}

template <class Descriptor>
cublasStatus_t set(Descriptor* descriptor, unsigned attribute, const void* value, std::size_t bytes) {
  if (value == nullptr || bytes == 0 || bytes != size_of(descriptor, attribute))
    return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(&descriptor->data[attribute], value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

/// With no room, the caller asks only for the size.
template <class Descriptor>
cublasStatus_t get(const Descriptor* descriptor, unsigned attribute, void* value, std::size_t bytes,
                   std::size_t* written) {
  const std::size_t size = size_of(descriptor, attribute);
  if (size == 0 || (bytes == 0 ? written == nullptr : bytes != size || value == nullptr))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (bytes > 0) std::memcpy(value, &descriptor->data[attribute], bytes);
  if (written) *written = size;
  return CUBLAS_STATUS_SUCCESS;
}

/// The other attributes are 0.
template <class Descriptor>
cublasStatus_t initialize(Descriptor* descriptor,
                          std::initializer_list<std::pair<unsigned, std::uint64_t>> values) {
  if (descriptor == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *descriptor = {};
  for (const auto& [attribute, value] : values) descriptor->data[attribute] = value;
  return CUBLAS_STATUS_SUCCESS;
}

template <class Descriptor>
Descriptor* created(Descriptor** handle) {
  return handle != nullptr ? *handle = new Descriptor : nullptr;
}

}  // namespace
}  // namespace isogrid::cc::blas

using namespace isogrid::cc::blas;

#define ISOGRID_CC_DESCRIPTOR(name, Attribute)                                                    \
  cublasStatus_t cublasLt##name##Destroy(cublasLt##name##_t descriptor) {                         \
    delete descriptor;                                                                            \
    return CUBLAS_STATUS_SUCCESS;                                                                 \
  }                                                                                               \
  cublasStatus_t cublasLt##name##SetAttribute(cublasLt##name##_t descriptor, Attribute attribute, \
                                              const void* value, size_t bytes) {                  \
    return set(descriptor, attribute, value, bytes);                                              \
  }                                                                                               \
  cublasStatus_t cublasLt##name##GetAttribute(cublasLt##name##_t descriptor, Attribute attribute, \
                                              void* value, size_t bytes, size_t* bytes_written) { \
    return get(descriptor, attribute, value, bytes, bytes_written);                               \
  }

ISOGRID_CC_DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t)
ISOGRID_CC_DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t)
ISOGRID_CC_DESCRIPTOR(MatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t)
ISOGRID_CC_DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows,
                                        uint64_t cols, int64_t ld) {
  return initialize(layout, {{CUBLASLT_MATRIX_LAYOUT_TYPE, type},
                             {CUBLASLT_MATRIX_LAYOUT_ROWS, rows},
                             {CUBLASLT_MATRIX_LAYOUT_COLS, cols},
                             {CUBLASLT_MATRIX_LAYOUT_LD, ld},
                             {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1}});
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t product, cublasComputeType_t compute,
                                      cudaDataType scale_type) {
  return initialize(product, {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute},
                              {CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale_type},
                              {CUBLASLT_MATMUL_DESC_FILL_MODE, CUBLAS_FILL_MODE_FULL},
                              {CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT},
                              {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, -1},
                              {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, -1}});
}

cublasStatus_t cublasLtMatrixTransformDescInit(cublasLtMatrixTransformDesc_t transform,
                                               cudaDataType scale_type) {
  return initialize(transform, {{CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, scale_type}});
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference) {
  return initialize(preference, {{CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_MASK},
                                 {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, 256},
                                 {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, 256},
                                 {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, 256},
                                 {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, 256},
                                 {CUBLASLT_MATMUL_PREF_IMPL_MASK, -1}});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t cols, int64_t ld) {
  return cublasLtMatrixLayoutInit(created(layout), type, rows, cols, ld);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product, cublasComputeType_t compute,
                                        cudaDataType scale_type) {
  return cublasLtMatmulDescInit(created(product), compute, scale_type);
}

cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t* transform,
                                                 cudaDataType scale_type) {
  return cublasLtMatrixTransformDescInit(created(transform), scale_type);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return cublasLtMatmulPreferenceInit(created(preference));
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t, cublasComputeType_t, cudaDataType, cudaDataType,
                                        cudaDataType, cudaDataType, cudaDataType, int room, int ids[],
                                        int* count) {
  if (room <= 0 || ids == nullptr || count == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  ids[0] = 0;
  *count = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t, cublasComputeType_t, cudaDataType, cudaDataType,
                                      cudaDataType, cudaDataType, cudaDataType, int id,
                                      cublasLtMatmulAlgo_t* algorithm) {
  return initialize(algorithm, {{CUBLASLT_ALGO_CONFIG_ID, id}});
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    const void* value, size_t bytes) {
  return set(algorithm, attribute, value, bytes);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                    void* value, size_t bytes, size_t* bytes_written) {
  return get(algorithm, attribute, value, bytes, bytes_written);
}
