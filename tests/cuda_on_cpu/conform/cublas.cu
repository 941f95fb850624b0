// flags: -lcublas
// Each routine of cuBLAS in each type, with gaps between columns and with negative increments.
#include <cublasXt.h>

#include "blas.cuh"

cublasHandle_t h;
constexpr auto N = CUBLAS_OP_N, Tr = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto unit = CUBLAS_DIAG_UNIT, non_unit = CUBLAS_DIAG_NON_UNIT;
constexpr auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;

template <class T, class R>
struct Operands {
  T *a = operand<T>(1, 128, 8), *b = operand<T>(2), *c = operand<T>(3), *x = operand<T>(4), *y = operand<T>(5);
  T alpha = number<T>(2, -1), beta = number<T>(-3, 1), zero = number<T>(0), result = zero;
  R real_alpha = 2, real_beta = -3, size = 0;
  int index = 0, info = 0;
  T **as = on_device<T*>({a, a + 64}), **bs = on_device<T*>({b + 64, b}), **cs = on_device<T*>({c, c + 64});
  int *pivots = on_device(std::vector<int>(16)), *infos = on_device<int>({9, 9});

  void reset() {
    cudaMemcpy(a, pattern<T>(1, 128, 8).data(), 128 * sizeof(T), cudaMemcpyHostToDevice);
    unsigned seed = 2;
    for (T* memory : {b, c, x, y}) cudaMemcpy(memory, pattern<T>(seed++, 128).data(), 128 * sizeof(T), cudaMemcpyHostToDevice);
    result = zero, size = 0, index = 0;
  }

  void show(const char* name, cublasStatus_t status) {
    const double all = digest(a) + 2 * digest(b) + 3 * digest(c) + 5 * digest(x) + 7 * digest(y);
    printf("%s: %d %.4f %g %g %.4g %d\n", name, status, all, value_of(result).real() + 0.0, value_of(result).imag() + 0.0, size, index);
    reset();
  }

  // The second batch item is solved, inverted or factored.
  void show_roughly(const char* name, cublasStatus_t status, const T* values) {
    std::vector<T> host(16);
    cudaMemcpy(host.data(), values, 16 * sizeof(T), cudaMemcpyDeviceToHost);
    printf("%s: %d %g %g:", name, status, digest(pivots, 16), digest(infos, 2));
    for (int i : {0, 1, 2, 7, 8, 9}) printf(" %.2f", std::abs(value_of(host[i])) + 0.00123);
    puts("");
  }
};

#define TRY(name, ...) s.show(#name, cublas##name(h, __VA_ARGS__))
#define ROUGHLY(values, name, ...) s.show_roughly(#name, cublas##name(h, __VA_ARGS__), values)

#define OF_ALL(X) \
  TRY(X##scal, 5, &s.alpha, s.x, 2); \
  TRY(X##axpy, 5, &s.alpha, s.x, -2, s.y, 3); \
  TRY(X##copy, 5, s.x, -1, s.y, 2); \
  TRY(X##swap, 5, s.x, 1, s.y, 1); \
  TRY(X##rot, 5, s.x, 2, s.y, -1, &s.real_alpha, &s.beta); \
  TRY(X##gemv, N, 5, 3, &s.alpha, s.a, 7, s.x, -2, &s.beta, s.y, 1); \
  TRY(X##gemv_64, H, 5, 3, &s.alpha, s.a, 7, s.x, 1, &s.zero, s.y, -3); \
  TRY(X##gemvBatched, Tr, 5, 3, &s.alpha, s.as, 7, s.bs, 2, &s.beta, s.cs, 1, 2); \
  TRY(X##gemvStridedBatched, N, 5, 3, &s.alpha, s.a, 7, 30, s.x, 1, 0, &s.beta, s.y, 2, 20, 3); \
  TRY(X##gbmv, H, 6, 4, 2, 1, &s.alpha, s.a, 7, s.x, 1, &s.beta, s.y, 2); \
  TRY(X##symv, upper, 5, &s.alpha, s.a, 7, s.x, 1, &s.beta, s.y, -1); \
  TRY(X##syr, lower, 5, &s.alpha, s.x, -2, s.a, 7); \
  TRY(X##syr2, upper, 5, &s.alpha, s.x, 2, s.y, -1, s.a, 7); \
  TRY(X##trmv, lower, H, unit, 5, s.a, 7, s.x, 2); \
  TRY(X##trsv, upper, N, non_unit, 4, s.a, 7, s.x, -1); \
  TRY(X##tbmv, upper, Tr, non_unit, 5, 2, s.a, 7, s.x, 1); \
  TRY(X##tbsv, lower, N, unit, 5, 2, s.a, 7, s.x, 1); \
  TRY(X##tpmv, upper, H, non_unit, 5, s.a, s.x, 1); \
  TRY(X##tpsv, lower, Tr, unit, 4, s.a, s.x, 2); \
  TRY(X##gemm, N, H, 5, 4, 3, &s.alpha, s.a, 7, s.b, 6, &s.beta, s.c, 8); \
  TRY(X##gemm_v2_64, Tr, N, 5, 4, 3, &s.alpha, s.a, 7, s.b, 6, &s.zero, s.c, 8); \
  TRY(X##gemm, N, N, 5, 4, 0, &s.alpha, s.a, 7, s.b, 6, &s.beta, s.c, 8); \
  TRY(X##gemmBatched, N, N, 5, 4, 3, &s.alpha, s.as, 7, s.bs, 6, &s.beta, s.cs, 8, 2); \
  TRY(X##gemmStridedBatched, H, Tr, 5, 4, 3, &s.alpha, s.a, 7, 0, s.b, 6, 21, &s.beta, s.c, 8, 40, 3); \
  TRY(X##symm, right, lower, 5, 4, &s.alpha, s.a, 7, s.b, 6, &s.beta, s.c, 8); \
  TRY(X##syrk, upper, Tr, 5, 3, &s.alpha, s.a, 7, &s.beta, s.c, 8); \
  TRY(X##syr2k, lower, N, 5, 3, &s.alpha, s.a, 7, s.b, 6, &s.beta, s.c, 8); \
  TRY(X##syrkx, lower, Tr, 5, 3, &s.alpha, s.a, 7, s.b, 6, &s.beta, s.c, 8); \
  TRY(X##trmm, left, upper, H, unit, 5, 4, &s.alpha, s.a, 7, s.b, 6, s.c, 8); \
  TRY(X##trsm, right, lower, N, non_unit, 5, 3, &s.alpha, s.a, 7, s.b, 6); \
  TRY(X##trsmBatched, left, upper, Tr, unit, 4, 3, &s.alpha, s.as, 7, s.bs, 6, 2); \
  TRY(X##geam, H, N, 5, 4, &s.alpha, s.a, 7, &s.beta, s.c, 8, s.c, 8); \
  TRY(X##dgmm, right, 5, 4, s.a, 7, s.x, -2, s.c, 8); \
  TRY(X##dgmm, left, 5, 4, s.a, 7, s.x, 1, s.c, 8); \
  TRY(X##tpttr, lower, 5, s.x, s.a, 7); \
  TRY(X##trttp, upper, 5, s.a, 7, s.x); \
  ROUGHLY(s.c + 64, X##matinvBatched, 3, s.as, 7, s.cs, 7, s.infos, 2); \
  ROUGHLY(s.a + 64, X##getrfBatched, 3, s.as, 7, nullptr, s.infos, 2), s.reset(); \
  cublas##X##getrfBatched(h, 3, s.as, 7, s.pivots, s.infos, 2); \
  ROUGHLY(s.c + 64, X##getriBatched, 3, s.as, 7, s.pivots, s.cs, 7, s.infos, 2); \
  ROUGHLY(s.b, X##getrsBatched, Tr, 3, 2, s.as, 7, s.pivots, s.bs, 7, &s.info, 2), s.reset(); \
  ROUGHLY(s.c + 64, X##gelsBatched, N, 5, 3, 2, s.as, 7, s.cs, 7, &s.info, s.infos, 2), s.reset(); \
  ROUGHLY(s.a + 64, X##geqrfBatched, 5, 3, s.as, 7, s.cs, &s.info, 2), s.reset()

#define OF_REAL(X, x) \
  TRY(X##dot, 5, s.y, -2, s.b, 1, &s.result); \
  TRY(X##nrm2, 9, s.y, 2, &s.size); \
  TRY(X##asum, 9, s.y, 2, &s.size); \
  TRY(I##x##amax, 9, s.y, 2, &s.index); \
  TRY(I##x##amin, 9, s.y, 2, &s.index); \
  TRY(X##sbmv, lower, 5, 2, &s.alpha, s.a, 7, s.b, 1, &s.beta, s.y, 2); \
  TRY(X##spmv, upper, 5, &s.alpha, s.a, s.b, 1, &s.beta, s.y, 2); \
  TRY(X##ger, 5, 3, &s.alpha, s.b, 2, s.y, -1, s.a, 7); \
  TRY(X##spr, lower, 5, &s.alpha, s.y, 2, s.a); \
  TRY(X##spr2, upper, 5, &s.alpha, s.b, 2, s.y, 1, s.a)

#define OF_COMPLEX(X, small, real, norm) \
  TRY(X##dotu, 5, s.x, -2, s.y, 1, &s.result); \
  TRY(X##dotc, 5, s.x, 2, s.y, 1, &s.result); \
  TRY(norm##nrm2, 9, s.x, 2, &s.size); \
  TRY(norm##asum, 9, s.x, 2, &s.size); \
  TRY(I##small##amax, 9, s.x, 2, &s.index); \
  TRY(I##small##amin, 9, s.x, 2, &s.index); \
  TRY(X##real##scal, 5, &s.real_beta, s.x, 2); \
  TRY(X##real##rot, 5, s.x, 2, s.y, 1, &s.real_alpha, &s.real_beta); \
  TRY(X##hemv, lower, 5, &s.alpha, s.a, 7, s.x, 1, &s.beta, s.y, 2); \
  TRY(X##hbmv, upper, 5, 2, &s.alpha, s.a, 7, s.x, 1, &s.beta, s.y, 2); \
  TRY(X##hpmv, lower, 5, &s.alpha, s.a, s.x, 1, &s.beta, s.y, 2); \
  TRY(X##geru, 5, 3, &s.alpha, s.x, 2, s.y, -1, s.a, 7); \
  TRY(X##gerc, 5, 3, &s.alpha, s.x, 2, s.y, -1, s.a, 7); \
  TRY(X##her, upper, 5, &s.real_alpha, s.x, 2, s.a, 7); \
  TRY(X##her2, lower, 5, &s.alpha, s.x, 2, s.y, 1, s.a, 7); \
  TRY(X##hpr, lower, 5, &s.real_alpha, s.x, 2, s.a); \
  TRY(X##hpr2, upper, 5, &s.alpha, s.x, 2, s.y, 1, s.a); \
  TRY(X##gemm3m, N, H, 5, 4, 3, &s.alpha, s.a, 7, s.b, 6, &s.beta, s.c, 8); \
  TRY(X##hemm, left, upper, 5, 4, &s.alpha, s.a, 7, s.b, 6, &s.beta, s.c, 8); \
  TRY(X##herk, lower, H, 5, 3, &s.real_alpha, s.a, 7, &s.real_beta, s.c, 8); \
  TRY(X##her2k, upper, N, 5, 3, &s.alpha, s.a, 7, s.b, 6, &s.real_beta, s.c, 8); \
  TRY(X##herkx, upper, N, 5, 3, &s.alpha, s.a, 7, s.a, 7, &s.real_beta, s.c, 8)

void of_float(Operands<float, float> s = {}) { OF_ALL(S); OF_REAL(S, s); }
void of_double(Operands<double, double> s = {}) { OF_ALL(D); OF_REAL(D, d); }
void of_complex(Operands<cuComplex, float> s = {}) { OF_ALL(C); OF_COMPLEX(C, c, s, Sc); }
void of_double_complex(Operands<cuDoubleComplex, double> s = {}) { OF_ALL(Z); OF_COMPLEX(Z, z, d, Dz); }

template <class In, class Out, class Scale>
void mixed(cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  const Scale alpha = number<Scale>(2), beta = number<Scale>(-1);
  In *a = operand<In>(1), *b = operand<In>(2);
  Out* c = operand<Out>(3);
  const int single = cublasGemmEx(h, Tr, N, 4, 3, 8, &alpha, a, in, 8, b, in, 12, &beta, c, out, 8, compute, CUBLAS_GEMM_DEFAULT);
  const int strided = cublasGemmStridedBatchedEx(h, Tr, N, 4, 3, 8, &alpha, a, in, 8, 32, b, in, 12, 48, &beta, c + 32, out, 8, 24, 2, compute, CUBLAS_GEMM_DEFAULT);
  const int listed = cublasGemmBatchedEx(h, Tr, N, 4, 3, 8, &alpha, on_device<void*>({a + 16}), in, 8, on_device<void*>({b}), in, 12, &beta,
                                         on_device<void*>({c + 96}), out, 8, 1, compute, CUBLAS_GEMM_DEFAULT);
  printf("types %d, %d in %d: %d %d %d %g\n", in, out, compute, single, strided, listed, digest(c));
}

void other_types() {
  mixed<half, half, half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  mixed<half, half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  mixed<half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<nv_bfloat16, nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  mixed<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  mixed<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  mixed<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
  mixed<float, half, float>(CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  mixed<float, float, double>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_64F);

  half *x = operand<half>(4), *y = operand<half>(5), result;
  const half two = 2.0f;
  const float three = 3;
  int index;
  cublasHgemm(h, N, Tr, 4, 3, 5, &two, x, 6, x, 3, &two, y, 5);
  cublasHSHgemvStridedBatched(h, N, 4, 3, &three, x, 4, 8, x, 1, 4, &three, y + 32, 1, 8, 2);
  cublasAxpyEx(h, 6, &three, CUDA_R_32F, x, CUDA_R_16F, -2, y + 64, CUDA_R_16F, 3, CUDA_R_32F);
  cublasScalEx(h, 6, &three, CUDA_R_32F, y + 96, CUDA_R_16F, 2, CUDA_R_32F);
  cublasDotEx(h, 9, x, CUDA_R_16F, 2, y, CUDA_R_16F, 1, &result, CUDA_R_16F, CUDA_R_32F);
  cublasIamaxEx(h, 30, y, CUDA_R_16F, 1, &index);
  printf("halves: %g %g %d\n", digest(y), static_cast<float>(result), index);
}

void rotations() {
  double a = 3, b = 4, c, s, d1 = 4, d2 = 1, x1 = 2, y1 = 2, parameters[5] = {};
  cublasDrotg(h, &a, &b, &c, &s);
  cublasDrotmg(h, &d1, &d2, &x1, &y1, parameters);
  double *x = operand<double>(4), *y = operand<double>(5);
  cublasDrotm(h, 5, x, 1, y, 2, parameters);
  printf("rotations: %g %g %g %g; %g %g %g %g; %g %g\n", a, b, c, s, d1, d2, x1, parameters[0], digest(x), digest(y));
}

__global__ void put(float* p, float value) { *p = value; }

void streams_and_graphs() {
  cudaStream_t stream;
  cudaStreamCreate(&stream), cublasSetStream(h, stream), cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  float *x = operand<float>(4), *y = operand<float>(5), *scalars = operand<float>(6, 2);
  const auto work = [&] {
    cublasSdot(h, 3, x, 1, y, 1, scalars);
    cublasSaxpy(h, 3, scalars, x, 1, y, 1);
  };
  put<<<1, 1, 0, stream>>>(x, 5), work();
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), work();
  STATUS(cudaStreamEndCapture(stream, &graph));
  printf("before the graph: %g\n", digest(y));
  cudaGraphInstantiate(&instance, graph), cudaGraphLaunch(instance, stream), cudaGraphLaunch(instance, stream);
  printf("after it: %.0f\n", digest(y));
  cublasSetStream(h, nullptr), cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
}

void copies_and_groups() {
  std::vector<float> host = pattern<float>(7, 64), back(64);
  float* memory = operand<float>(8);
  cublasSetMatrix(3, 4, sizeof(float), host.data(), 5, memory, 6);
  cublasSetVector(5, sizeof(float), host.data(), 2, memory + 40, 3);
  cublasGetMatrix(4, 3, sizeof(float), memory, 6, back.data(), 4);
  cublasGetVector(9, sizeof(float), memory + 40, 1, back.data() + 20, 1);
  printf("copies: %g %g\n", digest(memory), digest(on_device(back), 64));

  const cublasOperation_t ops[] = {N, Tr};
  const int m[] = {2, 4}, n[] = {3, 1}, k[] = {4, 2}, ld[] = {4, 5}, counts[] = {2, 1};
  const float alpha[] = {1, 2}, beta[] = {0, 3};
  float *a = operand<float>(1), **as = on_device<float*>({a, a + 32, a + 64}), **cs = on_device<float*>({memory, memory + 32, memory + 64});
  STATUS(cublasSgemmGroupedBatched(h, ops, ops, m, n, k, alpha, as, ld, as, ld, beta, cs, ld, 2, counts));
  printf("groups: %g\n", digest(memory));

  cublasXtHandle_t xt;
  int device = 0;
  cublasXtCreate(&xt), cublasXtDeviceSelect(xt, 1, &device);
  STATUS(cublasXtSgemm(xt, N, Tr, 4, 3, 5, alpha + 1, host.data(), 6, host.data(), 7, beta + 1, back.data(), 4));
  printf("on the host: %g\n", digest(on_device(back), 64));
  cublasXtDestroy(xt);
}

void mistakes() {
  float one = 1, *a = operand<float>(1), result = 5;
  STATUS(cublasSgemm(nullptr, N, N, 2, 2, 2, &one, a, 2, a, 2, &one, a, 2));
  STATUS(cublasSgemm(h, N, N, -1, 2, 2, &one, a, 2, a, 2, &one, a, 2));
  STATUS(cublasSgemm(h, Tr, N, 2, 2, 3, &one, a, 2, a, 3, &one, a, 2));
  STATUS(cublasSgemm(h, cublasOperation_t(3), N, 2, 2, 2, &one, a, 2, a, 2, &one, a + 8, 2));
  STATUS(cublasSgemm(h, N, N, 0, 2, 2, &one, nullptr, 1, nullptr, 2, &one, nullptr, 1));
  STATUS(cublasSgemv(h, N, 2, 2, &one, a, 2, a, 0, &one, a + 8, 1));
  STATUS(cublasSsymv(h, CUBLAS_FILL_MODE_FULL, 2, &one, a, 2, a, 1, &one, a + 8, 1));
  STATUS(cublasSgeam(h, Tr, N, 2, 2, &one, a, 2, &one, a + 8, 2, a, 2));
  STATUS(cublasSetVector(2, 4, &one, 0, a, 1));
  STATUS(cublasSnrm2(h, 0, a, 1, &result));
  printf("%g %s\n", result, cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cublasCreate(&h);
  of_float(), of_double(), of_complex(), of_double_complex();
  other_types(), rotations(), streams_and_graphs(), copies_and_groups(), mistakes();
  return cublasDestroy(h);
}
