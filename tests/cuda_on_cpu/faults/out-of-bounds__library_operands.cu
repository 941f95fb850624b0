// A leading dimension is that of another matrix, and a count is of bytes.
#include <cublas_v2.h>
#include <curand.h>

#include "case.cuh"

int main() {
  float *a = zeros<float>(4 * 6), *x = zeros<float>(6), *y = zeros<float>(4), one = 1;
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  cublasSgemv(handle, CUBLAS_OP_N, 4, 6, &one, a, fixed ? 4 : 6, x, 1, &one, y, 1);  // FAULT 1
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, x, fixed ? 6 : 6 * sizeof(float));  // FAULT 2
  return finish();
}
