// Built twice under -rdc: with -DOWNER it defines shared variables that the other file's kernel uses.
#include <cstdio>

struct Board {
  int cells[64];
};

__device__ int mirrored(int value);

#ifdef OWNER

__shared__ Board board;

__device__ int mirrored(int value) {
  __shared__ int own[64];
  own[threadIdx.x] = value + board.cells[0];
  __syncthreads();
  return own[63 - threadIdx.x];
}

#else

extern __shared__ Board board;
__managed__ int out[2][64];

__global__ void play() {
  board.cells[threadIdx.x] = 100 * (blockIdx.x + 1) + threadIdx.x;
  __syncthreads();
  out[blockIdx.x][threadIdx.x] = mirrored(board.cells[threadIdx.x]);
}

int main() {
  play<<<2, 64>>>();
  const cudaError_t status = cudaDeviceSynchronize();
  std::printf("%d %d %d\n", status, out[0][1], out[1][63]);
}

#endif
