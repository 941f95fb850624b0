#include "kernels.hpp"

namespace bench::plain_cuda {
namespace {

constexpr int block_size = 256;
constexpr int tile = 16;

__global__ void saxpy_kernel(const float* x, float* y, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void tree_kernel(const float* values, float* sums) {
  __shared__ float partial[block_size];
  const int x = threadIdx.x;
  partial[x] = values[blockIdx.x * block_size + x];
  __syncthreads();
  for (int half = block_size / 2; half > 0; half /= 2) {
    if (x < half) partial[x] += partial[x + half];
    __syncthreads();
  }
  if (x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void racy_tree_kernel() {
  __shared__ float partial[block_size];
  const int x = threadIdx.x;
  partial[x] = 1;
  __syncthreads();
  for (int half = block_size / 2; half > x; half /= 2) partial[x] += partial[x + half];
}

__device__ float warp_sum(float value) {
  for (int half = warpSize / 2; half > 0; half /= 2) value += __shfl_down_sync(~0U, value, half);
  return value;
}

__global__ void shuffle_kernel(const float* values, float* sums) {
  constexpr int warps = block_size / 32;
  __shared__ float partial[warps];
  const int x = threadIdx.x;
  const float of_warp = warp_sum(values[blockIdx.x * block_size + x]);
  if (x % warpSize == 0) partial[x / warpSize] = of_warp;
  __syncthreads();
  if (x >= warpSize) return;
  const float total = warp_sum(x < warps ? partial[x] : 0);
  if (x == 0) sums[blockIdx.x] = total;
}

__global__ void matmul_kernel(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, col = blockIdx.x * tile + x;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + col];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

}  // namespace

void saxpy(const float* x, float* y, float a, int n) {
  saxpy_kernel<<<n / block_size, block_size>>>(x, y, a, n);
  cudaDeviceSynchronize();
}

void tree(const float* values, float* sums, int n) {
  tree_kernel<<<n / block_size, block_size>>>(values, sums);
  cudaDeviceSynchronize();
}

void shuffle(const float* values, float* sums, int n) {
  shuffle_kernel<<<n / block_size, block_size>>>(values, sums);
  cudaDeviceSynchronize();
}

void racy_tree() {
  racy_tree_kernel<<<1, block_size>>>();
  cudaDeviceSynchronize();
}

float* copy_to_device(const float* values, std::size_t count) {
  float* copy = nullptr;
  cudaMalloc(&copy, count * sizeof(float));
  cudaMemcpy(copy, values, count * sizeof(float), cudaMemcpyHostToDevice);
  return copy;
}

void copy_to_host(float* to, const float* from, std::size_t count) {
  cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyDeviceToHost);
}

void matmul(const float* a, const float* b, float* c, int n) {
  matmul_kernel<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(a, b, c, n);
  cudaDeviceSynchronize();
}

}  // namespace bench::plain_cuda
