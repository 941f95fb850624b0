// One element of padding puts the rows of a tile off the 16 bytes that tensor cores need.
#include <mma.h>

#include "case.cuh"

constexpr int stride = fixed ? 24 : 17;

__global__ void load_factor(half* out) {
  namespace wmma = nvcuda::wmma;
  __shared__ alignas(32) half tile[16 * stride];
  for (int i = threadIdx.x; i < 16 * stride; i += 32) tile[i] = 1;
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> factor;
  wmma::load_matrix_sync(factor, tile, stride);  // FAULT
  out[threadIdx.x] = factor.x[0];
}

int main() {
  load_factor<<<1, 32>>>(zeros<half>(32));
  return finish();
}
