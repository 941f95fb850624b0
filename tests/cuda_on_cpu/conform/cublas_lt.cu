// flags: -lcublas -lcublasLt
// cublasLtMatmul with each epilogue, order, batch and kind of scalar.
#include <cublasLt.h>
#include <cuda_fp8.h>

#include "blas.cuh"

cublasLtHandle_t handle;
void* workspace;
constexpr int m = 32, n = 16, k = 16, room = 4096;
constexpr size_t workspace_bytes = 32 << 20;

cublasLtMatrixLayout_t layout_of(cudaDataType type, int rows, int cols, int ld) {
  cublasLtMatrixLayout_t layout;
  cublasLtMatrixLayoutCreate(&layout, type, rows, cols, ld);
  return layout;
}

template <class T>
void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t attribute, T value) {
  if (cublasLtMatrixLayoutSetAttribute(layout, attribute, &value, sizeof value)) printf("cannot set %d\n", attribute);
}

template <class In = float, class Out = In, class Scale = float>
struct Product {
  Product(cudaDataType in = CUDA_R_32F, cudaDataType out = CUDA_R_32F, cublasComputeType_t compute = CUBLAS_COMPUTE_32F, cudaDataType scale = CUDA_R_32F)
      : of_a(layout_of(in, k, m, k + 16)), of_b(layout_of(in, k, n, k)), of_c(layout_of(out, m, n, m + 16)), of_d(layout_of(out, m, n, m + 16)) {
    cublasLtMatmulDescCreate(&descriptor, compute, scale);
    with(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  }

  template <class T>
  Product& with(cublasLtMatmulDescAttributes_t attribute, T value) {
    if (cublasLtMatmulDescSetAttribute(descriptor, attribute, &value, sizeof value)) printf("cannot set %d\n", attribute);
    return *this;
  }

  Product& ending_in(cublasLtEpilogue_t epilogue, const void* aux = nullptr) {
    if (aux) with(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux).with(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{128});
    return with(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue).with(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  }

  int run() {
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulPreferenceCreate(&preference);
    cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_bytes, sizeof workspace_bytes);
    cublasLtMatmulHeuristicResult_t best{};
    int found = 0;
    const int status = cublasLtMatmulAlgoGetHeuristic(handle, descriptor, of_a, of_b, of_c, of_d, preference, 1, &best, &found);
    cublasLtMatmulPreferenceDestroy(preference);
    return status ? status : cublasLtMatmul(handle, descriptor, alpha, a, of_a, b, of_b, beta, c, of_c, d, of_d, &best.algo, workspace, workspace_bytes, nullptr);
  }

  void show(const char* title) {
    const int status = run();
    printf("%s: %d %.3f %.3f\n", title, status, digest(d, room), digest(bias, m));
  }

  // For GELU, whose tanh a GPU approximates.
  void show_roughly(const char* title) {
    printf("%s: %d", title, run());
    for (int i : {0, 1, 2, 3, 50, 51, 52, 53}) printf(" %.2f", digest(d + i, 1) + 0.00123);
    printf("; %.1f\n", digest(bias + 1, 1));
  }

  cublasLtMatmulDesc_t descriptor;
  cublasLtMatrixLayout_t of_a, of_b, of_c, of_d;
  In *a = operand<In>(1, room), *b = operand<In>(2, room);
  Out *c = operand<Out>(3, room), *d = operand<Out>(4, room), *bias = operand<Out>(5, m);
  Scale own_alpha = number<Scale>(2), own_beta = number<Scale>(-1);
  const Scale *alpha = &own_alpha, *beta = &own_beta;
};

void epilogues() {
  Product{}.show("plain");
  Product{}.ending_in(CUBLASLT_EPILOGUE_BIAS).show("bias");
  Product{}.ending_in(CUBLASLT_EPILOGUE_RELU_BIAS).show("ReLU");
}

void gelu() {
  float* inputs = on_device(std::vector<float>(room));
  Product forward, with_sums;
  forward.own_alpha = with_sums.own_alpha = 0.0625f;
  forward.own_beta = with_sums.own_beta = 0;
  forward.ending_in(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, inputs).show_roughly("GELU");
  printf("its inputs: %.4f\n", digest(inputs, room));
  with_sums.ending_in(CUBLASLT_EPILOGUE_DGELU_BGRAD, inputs).show_roughly("and the bias's");
}

void gradients() {
  // No input is 0, where the gradient is a matter of taste.
  unsigned char* mask = on_device(std::vector<unsigned char>(room));
  Product forward, backward, of_a, of_b;
  forward.own_beta = backward.own_beta = of_a.own_beta = of_b.own_beta = 0;
  forward.bias = on_device(std::vector<float>(m, 0.5f));
  forward.ending_in(CUBLASLT_EPILOGUE_RELU_AUX_BIAS, mask).show("ReLU with a mask");
  for (int col : {0, 15}) printf("its mask: %.0f\n", digest(mask + 16 * col, m / 8));
  backward.a = operand<float>(9, room);
  backward.ending_in(CUBLASLT_EPILOGUE_DRELU_BGRAD, mask).show("its gradient");
  of_a.of_a = layout_of(CUDA_R_32F, m, k, m), of_a.of_b = of_b.of_b = layout_of(CUDA_R_32F, n, k, n), of_b.of_a = of_a.of_a;
  for (Product<>* p : {&of_a, &of_b}) p->with(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_N).with(CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T);
  of_a.ending_in(CUBLASLT_EPILOGUE_BGRADA).show("sums of A");
  of_b.ending_in(CUBLASLT_EPILOGUE_BGRADB).show("sums of B");
}

void layouts_and_scalars() {
  Product by_rows, batch, by_pointer, misfit;
  for (auto layout : {by_rows.of_a, by_rows.of_b, by_rows.of_c, by_rows.of_d}) set(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
  by_rows.show("row-major");
  for (auto layout : {batch.of_a, batch.of_b, batch.of_c, batch.of_d}) {
    set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 3);
    set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{layout == batch.of_b ? 0 : 1024});
  }
  batch.show("batch");
  by_pointer.alpha = operand<float>(6), by_pointer.beta = on_device<float>({3});
  by_pointer.with(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE).show("scalars on the device");
  set(misfit.of_b, CUBLASLT_MATRIX_LAYOUT_ROWS, uint64_t{8});
  STATUS(misfit.run());

  size_t written = 0;
  int64_t ld = 0;
  STATUS(cublasLtMatrixLayoutSetAttribute(batch.of_a, CUBLASLT_MATRIX_LAYOUT_LD, &ld, 4));
  STATUS(cublasLtMatrixLayoutGetAttribute(batch.of_a, CUBLASLT_MATRIX_LAYOUT_LD, &ld, 8, &written));
  printf("ld %ld in %zu bytes; the sizes of a product's attributes: ", ld, written);
  for (int attribute = 0; attribute <= CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE; ++attribute) {
    const int status = cublasLtMatmulDescGetAttribute(batch.descriptor, cublasLtMatmulDescAttributes_t(attribute), nullptr, 0, &written);
    if (attribute != 9 && attribute != 16 && (attribute < 27 || attribute > 30)) printf("%zu", status ? 0 : written);
  }
  puts("");

  cublasLtMatrixTransformDesc_t transform;
  cublasLtMatrixTransformDescCreate(&transform, CUDA_R_32F);
  STATUS(cublasLtMatrixTransform(handle, transform, misfit.alpha, misfit.a, by_rows.of_c, misfit.beta, misfit.c, misfit.of_c, misfit.d, misfit.of_d, nullptr));
  printf("transformed: %g\n", digest(misfit.d, room));
}

void types() {
  Product<nv_bfloat16>{CUDA_R_16BF, CUDA_R_16BF}.ending_in(CUBLASLT_EPILOGUE_BIAS).show("bfloat16");
  Product<half, half, half>{CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, CUDA_R_16F}.show("half");
  Product<double, double, double>{CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, CUDA_R_64F}.show("double");
  Product<signed char, int, int> bytes{CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, CUDA_R_32I};
  bytes.own_alpha = bytes.own_beta = 1;
  bytes.show("bytes");
  Product<cuComplex, cuComplex, cuComplex>{CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F, CUDA_C_32F}.show("complex");

  float* scales = on_device<float>({0.5f, 0, 0, 0, 4, 0, 0, 0, 0.25f, 0, 0, 0, 0});
  Product<__nv_fp8_e4m3, nv_bfloat16> scaled{CUDA_R_8F_E4M3, CUDA_R_16BF};
  scaled.own_alpha = 1;
  scaled.with(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales).with(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scales + 4).show("8-bit floats");
  Product<__nv_fp8_e4m3> narrow{CUDA_R_8F_E4M3, CUDA_R_8F_E4M3};
  narrow.of_c = scaled.of_c, narrow.c = reinterpret_cast<__nv_fp8_e4m3*>(scaled.c);
  narrow.with(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scales + 8).with(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, scales + 12).show("into 8-bit floats");
  printf("the largest was %g\n", digest(scales + 12, 1));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cublasLtCreate(&handle), cudaMalloc(&workspace, workspace_bytes);
  epilogues(), gelu(), gradients(), layouts_and_scalars(), types();
  return cublasLtDestroy(handle);
}
