// A device function that the host's side keeps too declares the dynamic shared memory.
#include <cstdio>

__device__ int from_neighbor(int value) {
  extern __shared__ int board[];
  board[threadIdx.x] = value;
  __syncthreads();
  return board[threadIdx.x ^ 1];
}

__global__ void swap(int* out) { out[threadIdx.x] = from_neighbor(10 * threadIdx.x); }

int main() {
  int* out;
  cudaMallocManaged(&out, 64 * sizeof(int));
  swap<<<1, 64, 64 * sizeof(int)>>>(out);
  cudaDeviceSynchronize();
  printf("%d %d\n", out[0], out[63]);
}
