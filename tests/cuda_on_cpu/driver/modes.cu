#include <cassert>
#include <cstdio>
#include <cstring>

__managed__ int turns, order[12];

__global__ void take_turns(int base) {
  const int own = base + blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int seen[4];
  extern __shared__ int more[];
  seen[threadIdx.x] = own, more[threadIdx.x] = 10 * own;
  __syncthreads();                    // BARRIER
  order[atomicAdd(&turns, 1)] = own;  // TURN
}

__global__ void go_wrong(char how, int* nowhere) {
  printf("printed before the fault\n");
  assert(how != 'a');  // ASSERT
  if (how == 'n') *nowhere = 1;
}

template <int n>
__global__ void host_only() {}

int main(int count, char** words) {
  if (count == 1) {
    take_turns<<<3, 4, 4 * sizeof(int)>>>(0);
  } else if (std::strcmp(words[1], "host-only") == 0) {
#ifndef __CUDA_ARCH__
    host_only<1><<<1, 1>>>();
#endif
    return cudaGetLastError();
  } else {
    go_wrong<<<1, 1>>>(words[1][0], nullptr);
  }
  printf("%d", cudaDeviceSynchronize());
  for (int turn = 0; turn < turns; ++turn) printf(" %d", order[turn]);
}
