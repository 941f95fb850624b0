#include <stdexcept>

#include "harness/gpu.hpp"
#include "workloads/kernels/workload.hpp"

namespace bench::kernels {
namespace {

__global__ void __launch_bounds__(tile* tile)
    multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ __align__(16) float a_tile[tile][tile], b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, col = blockIdx.x * tile + x;
  a += row * n + x;
  b += y * n + col;
  float sum = 0;
  for (int first = 0; first < n; first += tile, a += tile, b += tile * n) {
    a_tile[y][x] = *a;
    b_tile[y][x] = *b;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

Trial tiled() {
  Matmul& d = matmul(Device::cuda);
  return d.computed_by(Device::cuda, [a = d.a.data(Device::cuda), b = d.b.data(Device::cuda),
                                      c = d.c.data(Device::cuda), n = d.n] {
    multiply<<<dim3(n / tile, n / tile), dim3(tile, tile), 0, gpu::stream()>>>(a, b, c, n);
    if (const cudaError_t status = cudaGetLastError()) throw std::runtime_error(cudaGetErrorString(status));
  });
}

const Case raw_cuda{"matmul_block/cuda/raw_cuda", tiled};

}  // namespace
}  // namespace bench::kernels
