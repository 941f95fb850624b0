// A product adds to a matrix that nothing has written, and another reads the wrong triangle.
#include <cublas_v2.h>

#include "case.cuh"

constexpr int n = 8;

__global__ void fill_upper(float* a) {
  if (threadIdx.x <= threadIdx.y) a[threadIdx.y * n + threadIdx.x] = 1;
}

int main() {
  float *a = unwritten<float>(n * n), *b = zeros<float>(n * n), *c = unwritten<float>(n * n);
  const float one = 1, beta = fixed ? 0 : 1;
  const cublasFillMode_t fill = fixed ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
  cublasHandle_t h = nullptr;
  cublasCreate(&h);
  fill_upper<<<1, dim3(n, n)>>>(a);
  cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, b, n, &beta, c, n);  // FAULT 1
  cublasSsymv(h, fill, n, &one, a, n, b, 1, &one, c, 1);                             // FAULT 2
  return finish();
}
