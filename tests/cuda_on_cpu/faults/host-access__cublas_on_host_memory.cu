// A vector is in ordinary host memory.
#include <cublas_v2.h>

#include "case.cuh"

int main() {
  float on_host[4] = {}, norm = 0;
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  cublasSnrm2(handle, 4, fixed ? zeros<float>(4) : on_host, 1, &norm);  // FAULT
  return finish();
}
