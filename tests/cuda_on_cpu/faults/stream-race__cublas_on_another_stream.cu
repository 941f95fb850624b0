// The handle still has the default stream, which does not wait for the stream that fills its operand.
#include <cublas_v2.h>

#include "case.cuh"

__global__ void fill(float* x) { x[threadIdx.x] = 1; }

int main() {
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  float *x = unwritten<float>(32), two = 2;
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  if (fixed) cublasSetStream(handle, stream);
  fill<<<1, 32, 0, stream>>>(x);
  cublasSscal(handle, 32, &two, x, 1);  // FAULT
  return finish();
}
