// A factor and a result are in device memory, while cuBLAS looks for them on the host.
#include <cublas_v2.h>

#include "case.cuh"

int main() {
  float *const vector = zeros<float>(4), *const number = zeros<float>(1);
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  if (fixed) cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(handle, 4, number, vector, 1);  // FAULT 1
  cublasSnrm2(handle, 4, vector, 1, number);  // FAULT 2
  return finish();
}
