// cublasLtMatmul: OpenBLAS multiplies, and the epilogue then makes D of the sums, a column at a time.

#include <cmath>
#include <numbers>

#include "libraries/blas/lt_descriptors.hpp"
#include "libraries/blas/products.hpp"

namespace isogrid::cc::blas {
namespace {

bool is_float8(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }

// GELU, in the approximation by tanh that cuBLASLt documents.
constexpr double gelu_slope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi, gelu_cubic = 0.044715;

double gelu_gate(double x) { return std::tanh(gelu_slope * (x + gelu_cubic * x * x * x)); }

double gelu(double x) { return 0.5 * x * (1 + gelu_gate(x)); }

double gelu_derivative(double x) {
  const double gate = gelu_gate(x);
  return 0.5 * (1 + gate) + 0.5 * x * (1 - gate * gate) * gelu_slope * (1 + 3 * gelu_cubic * x * x);
}

double largest_magnitude(std::span<const Number> numbers, double so_far) {
  for (const Number& number : numbers) so_far = std::max(so_far, std::abs(number.real()));
  return so_far;
}

/// The constants of cublasLtEpilogue_t are sets of these.
enum Step : unsigned {
  applies_relu = CUBLASLT_EPILOGUE_RELU,
  adds_bias = CUBLASLT_EPILOGUE_BIAS,
  undoes_relu = 8,
  sums_result = 16,
  applies_gelu = CUBLASLT_EPILOGUE_GELU,
  undoes_gelu = 64,
  has_aux = 128,
  sums_a = CUBLASLT_EPILOGUE_BGRADA,
  sums_b = CUBLASLT_EPILOGUE_BGRADB,
};

/// A copy of all that the descriptors say, checked.
class Product {
 public:
  struct Given {
    const void* data;
    cublasLtMatrixLayout_t layout;
  };

  Product(const Call& call, const cublasLtMatmulDescOpaque_t& descriptor, Given a, Given b, Given c, Given d)
      : descriptor_(descriptor),
        a_(call, "A", a.data, a.layout, get<Op>(CUBLASLT_MATMUL_DESC_TRANSA)),
        b_(call, "B", b.data, b.layout, get<Op>(CUBLASLT_MATMUL_DESC_TRANSB)),
        c_(call, "C", c.data, c.layout != nullptr ? c.layout : d.layout,
           get<Op>(CUBLASLT_MATMUL_DESC_TRANSC)),
        d_(call, "D", d.data, d.layout) {
    call.require(a_.shape.rows() == m() && b_.shape.cols() == n() && a_.shape.cols() == b_.shape.rows() &&
                     c_.shape.rows() == m() && c_.shape.cols() == n(),
                 "the shapes of the matrices do not fit together");
    call.require(a_.count == d_.count && b_.count == d_.count && c_.count == d_.count,
                 "the matrices differ in their batch counts");
    check_types(call);
    check_epilogue(call);
  }

  void take_scalars(const Call& call, const void* alpha, const void* beta) {
    const auto type = get<cudaDataType>(CUBLASLT_MATMUL_DESC_SCALE_TYPE);
    const auto on_device = [&](const void* number) { return Scalar{0, Pointer{number, type}}; };
    const auto mode = pointer_mode();
    alpha_ = mode == CUBLASLT_POINTER_MODE_HOST ? call.scalar({alpha, type}) : on_device(alpha);
    if (mode == CUBLASLT_POINTER_MODE_HOST || mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
      beta_ = call.scalar({beta, type});
    else if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO)
      beta_ = on_device(beta);
    call.require(!has(adds_bias | sums_result | sums_a | sums_b) || bias_of(0).data != nullptr,
                 "the epilogue needs a bias pointer");
    call.require(!has(has_aux) || aux_of(0).at.data != nullptr, "the epilogue needs an auxiliary pointer");
  }

  void run(const Access& access) const {
    Largest largest;
    for (Index item = 0; item < d_.count && m() > 0 && n() > 0; ++item) {
      const Operand a = a_.item(access, item), b = b_.item(access, item);
      const Scratch sums{arithmetic_for(a.stored.at.type == CUDA_R_8I ? CUDA_R_32I : a.stored.at.type), m(),
                         n()};
      access.read(a.stored);
      multiply_matrices(a.op, b.op, 1, a.stored, access.read(b.stored), 0, sums.matrix());
      finish(access, item, sums.matrix(), largest);
      if (has(sums_a)) store_row_sums(access, a, item);
      if (has(sums_b)) store_row_sums(access, {b.stored, b.op == 'N' ? 'T' : 'N'}, item);
    }
    if (const auto* const to = get<float*>(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER)) access.put(largest.of_d, to);
    if (const auto* const to = get<float*>(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER))
      access.put(largest.of_aux, to);
  }

 private:
  /// Magnitudes, before any scale is applied.
  struct Largest {
    double of_d = 0, of_aux = 0;
  };

  template <class T>
  T get(unsigned attribute) const {
    return attribute_of<T>(descriptor_, attribute);
  }

  Index m() const { return d_.shape.rows(); }
  Index n() const { return d_.shape.cols(); }
  bool has(unsigned steps) const { return (get<unsigned>(CUBLASLT_MATMUL_DESC_EPILOGUE) & steps) != 0; }
  cublasLtPointerMode_t pointer_mode() const {
    return get<cublasLtPointerMode_t>(CUBLASLT_MATMUL_DESC_POINTER_MODE);
  }

  cudaDataType type_or(unsigned attribute, cudaDataType otherwise) const {
    return get<int>(attribute) == -1 ? otherwise : get<cudaDataType>(attribute);
  }

  Pointer bias_of(Index item) const {
    cudaDataType usual = d_.type() == CUDA_R_8I ? CUDA_R_32F : d_.type();
    if (is_float8(a_.type())) usual = c_.type() == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
    return Pointer{get<void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER),
                   type_or(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, usual)} +
           item * get<Index>(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE);
  }

  /// GELU's input; or for ReLU a bit for each element, and then its sizes count bits.
  Matrix aux_of(Index item) const {
    const void* const data = get<void*>(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER);
    const auto ld = get<Index>(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD);
    const Index offset = item * get<Index>(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE);
    if (has(applies_relu | undoes_relu))
      return {Pointer{data, CUDA_R_8I} + offset / 8, (m() + 7) / 8, n(), ld / 8};
    return {Pointer{data, type_or(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, d_.type())} + offset, m(), n(),
            ld};
  }

  void check_types(const Call& call) const {
    const auto compute = get<cublasComputeType_t>(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE);
    const auto scale = get<cudaDataType>(CUBLASLT_MATMUL_DESC_SCALE_TYPE);
    if (is_float8(a_.type())) {
      call.require_supported(is_float8(b_.type()) && scale == CUDA_R_32F && !is_complex(d_.type()),
                             "8-bit floats are multiplied only with their like, and scaled by floats");
      return;
    }
    const bool gives_bytes = d_.type() == CUDA_R_8I;
    const cudaDataType usual =
        scale_type_of(call, compute, a_.type(), b_.type(), gives_bytes ? CUDA_R_32I : d_.type());
    call.require_supported(c_.type() == d_.type(), "C and D differ in type");
    call.require_supported(
        scale == usual || (scale == CUDA_R_32F && (usual == CUDA_R_32I || usual == CUDA_R_16F)),
        "the scale type does not go with the compute type");
  }

  void check_epilogue(const Call& call) const {
    call.require_supported(get<Fill>(CUBLASLT_MATMUL_DESC_FILL_MODE) == CUBLAS_FILL_MODE_FULL,
                           "isogrid-cc does not support its fill modes");
    for (unsigned mode = CUBLASLT_MATMUL_DESC_A_SCALE_MODE;
         mode <= CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE; ++mode)
      call.require_supported(get<int>(mode) == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F ||
                                 (mode <= CUBLASLT_MATMUL_DESC_B_SCALE_MODE && has_vector_of_scales(mode)),
                             "isogrid-cc does not support scales for blocks of a matrix");
    call.require(pointer_mode() <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
                 "it knows no such pointer mode");
    call.require_supported(!is_complex(d_.type()) || !has(~1U), "complex matrices have no epilogue");
    call.require_supported(bytes_of(bias_of(0).type) > 0 && bytes_of(aux_of(0).at.type) > 0,
                           "isogrid-cc does not support this type of bias or auxiliary matrix");
    if (has(has_aux)) call.require_ld("the auxiliary matrix's ld", aux_of(0));
  }

  bool has_vector_of_scales(unsigned mode) const {
    return get<int>(mode) == CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F;
  }

  /// `count` numbers, which are all the same unless `is_vector`.
  static std::vector<Number> spread(const Access& access, const Scalar& first, Index count, bool is_vector) {
    if (!is_vector || !first.on_device) return std::vector(count, access.value(first));
    std::vector<Number> numbers(count);
    load(access.read(vector_of(*first.on_device, count)).at, 1, numbers);
    return numbers;
  }

  Scalar scale(unsigned attribute) const {
    const auto* const pointer = get<float*>(attribute);
    return pointer != nullptr ? Scalar{0, pointer} : Scalar{1};
  }

  /// The factor of each row's sums.
  std::vector<Number> row_factors(const Access& access, Index item) const {
    Scalar alpha = alpha_;
    if (alpha.on_device)
      alpha.on_device = *alpha.on_device + item * get<Index>(CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE);
    std::vector<Number> factors =
        spread(access, alpha, m(), pointer_mode() >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR);
    const auto of_a = spread(access, scale(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER), m(),
                             has_vector_of_scales(CUBLASLT_MATMUL_DESC_A_SCALE_MODE));
    for (Index row = 0; row < m(); ++row) factors[row] *= of_a[row].real();
    return factors;
  }

  void finish(const Access& access, Index item, const Matrix& sums, Largest& largest) const {
    const auto of_rows = row_factors(access, item);
    const auto of_cols = spread(access, scale(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER), n(),
                                has_vector_of_scales(CUBLASLT_MATMUL_DESC_B_SCALE_MODE));
    const auto of_old = spread(access, beta_, m(), pointer_mode() == CUBLASLT_POINTER_MODE_DEVICE_VECTOR);
    const auto bias = spread(access, has(adds_bias) ? Scalar{0, bias_of(item)} : Scalar{0}, m(), true);
    const double of_c = access.value(scale(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER)).real();
    const double of_d = access.value(scale(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER)).real();
    const double of_aux = access.value(scale(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER)).real();

    const bool reads_c = std::ranges::count(of_old, Number{}) < m();
    const Operand c = reads_c ? c_.item(access, item) : c_.shape, d = d_.item(access, item);
    const Matrix aux = aux_of(item);
    if (reads_c) access.read(c.stored);
    if (has(has_aux)) has(undoes_relu | undoes_gelu) ? access.read(aux) : access.write(aux);
    access.write(d.stored);

    std::vector<Number> column(m()), old(m()), totals(m());
    for (Index col = 0; col < n(); ++col) {
      load(sums.column(col), 1, column);
      if (reads_c) c.load_column(col, old);
      for (Index row = 0; row < m(); ++row)
        column[row] =
            of_rows[row] * column[row] * of_cols[col].real() + of_old[row] * old[row] * of_c + bias[row];
      if (has(applies_relu | undoes_relu)) pass_relu(column, aux.column(col).data);
      if (has(applies_gelu | undoes_gelu)) pass_gelu(column, aux.column(col), of_aux, largest.of_aux);
      largest.of_d = largest_magnitude(column, largest.of_d);
      for (Index row = 0; row < m(); ++row) {
        totals[row] += column[row];
        column[row] *= of_d;
      }
      d.store_column(col, column);
    }
    if (has(sums_result)) store(totals, access.write(vector_of(bias_of(item), m())).at, 1);
  }

  void pass_relu(std::span<Number> column, std::byte* mask) const {
    if (has(applies_relu) && has(has_aux)) std::fill_n(mask, (m() + 7) / 8, std::byte{});
    for (Index row = 0; row < m(); ++row) {
      const std::byte bit = std::byte{1} << (row % 8);
      const bool passes = has(undoes_relu) ? (mask[row / 8] & bit) == bit : !(column[row].real() < 0);
      if (!passes) column[row] = 0;
      if (passes && has(applies_relu) && has(has_aux)) mask[row / 8] |= bit;
    }
  }

  void pass_gelu(std::span<Number> column, Pointer aux, double aux_scale, double& largest) const {
    std::vector<Number> inputs(column.begin(), column.end());
    if (has(undoes_gelu)) {
      load(aux, 1, inputs);
      for (Index row = 0; row < m(); ++row) column[row] *= gelu_derivative(inputs[row].real());
      return;
    }
    for (Number& number : column) number = gelu(number.real());
    if (!has(has_aux)) return;
    largest = largest_magnitude(inputs, largest);
    for (Number& input : inputs) input *= aux_scale;
    store(inputs, aux, 1);
  }

  void store_row_sums(const Access& access, const Operand& matrix, Index item) const {
    std::vector<Number> column(matrix.rows()), totals(matrix.rows());
    for (Index col = 0; col < matrix.cols(); ++col) {
      matrix.load_column(col, column);
      std::ranges::transform(totals, column, totals.begin(), std::plus{});
    }
    store(totals, access.write(vector_of(bias_of(item), matrix.rows())).at, 1);
  }

  cublasLtMatmulDescOpaque_t descriptor_;
  Matrices a_, b_, c_, d_;
  Scalar alpha_{}, beta_{};
};

template <class Descriptor>
const Descriptor& described(const Call& call, const Descriptor* descriptor) {
  if (descriptor == nullptr) call.refuse("the descriptor is a null pointer");
  return *descriptor;
}

}  // namespace
}  // namespace isogrid::cc::blas

using namespace isogrid::cc::blas;

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                              cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return lt_call("cublasLtMatmul", handle, stream, [&](const Call& call) {
    Product checked{call,         described(call, product), {a, a_layout}, {b, b_layout}, {c, c_layout},
                    {d, d_layout}};
    checked.take_scalars(call, alpha, beta);
    call.submit([checked](const Access& access) { checked.run(access); });
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                       cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                       cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t* algorithm,
                                       cublasLtMatmulHeuristicResult_t* result) {
  return lt_call("cublasLtMatmul", handle, nullptr, [&](const Call& call) {
    [[maybe_unused]] const Product checked{
        call, described(call, product), {nullptr, a}, {nullptr, b}, {nullptr, c}, {nullptr, d}};
    if (result == nullptr) call.refuse("the result is a null pointer");
    *result = {described(call, algorithm), 0, CUBLAS_STATUS_SUCCESS, 1, {}};
  });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t, int room,
                                              cublasLtMatmulHeuristicResult_t results[], int* count) {
  if (room <= 0 || count == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  const cublasLtMatmulAlgo_t only{};
  const cublasStatus_t status = cublasLtMatmulAlgoCheck(handle, product, a, b, c, d, &only, results);
  *count = status == CUBLAS_STATUS_SUCCESS ? 1 : 0;
  return status;
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t transform,
                                       const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                                       const void* beta, const void* b, cublasLtMatrixLayout_t b_layout,
                                       void* c, cublasLtMatrixLayout_t c_layout, cudaStream_t stream) {
  return lt_call("cublasLtMatrixTransform", handle, stream, [&](const Call& call) {
    const auto word = [&](unsigned attribute) {
      return attribute_of<int>(described(call, transform), attribute);
    };
    const Matrices sum{call, "C", c, c_layout};
    // A term may be left out, with null for its factor or its layout.
    const auto term = [&](const char* name, const void* factor, const void* data,
                          cublasLtMatrixLayout_t layout, unsigned op) {
      if (factor == nullptr || layout == nullptr) return std::pair{Scalar{0}, sum};
      const Matrices matrices{call, name, data, layout, static_cast<Op>(word(op))};
      call.require(matrices.shape.rows() == sum.shape.rows() && matrices.shape.cols() == sum.shape.cols() &&
                       matrices.count == sum.count,
                   "the shapes of the matrices do not fit together");
      const Pointer number{factor,
                           static_cast<cudaDataType>(word(CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE))};
      return std::pair{word(CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE) == CUBLASLT_POINTER_MODE_HOST
                           ? call.scalar(number)
                           : Scalar{0, number},
                       matrices};
    };
    const auto left = term("A", alpha, a, a_layout, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA);
    const auto right = term("B", beta, b, b_layout, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB);
    call.submit([=](const Access& access) {
      for (isogrid::Index i = 0; i < sum.count; ++i)
        add_matrices(access, access.value(left.first), left.second.item(access, i), access.value(right.first),
                     right.second.item(access, i), sum.item(access, i));
    });
  });
}
