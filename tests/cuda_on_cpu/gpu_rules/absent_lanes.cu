// What a shuffle reads from a lane that takes no part. CUDA leaves it undefined, but programs count on it.
#include <cstdio>

__global__ void after_return(int* out) {
  const int value = 100 + threadIdx.x;
  if (threadIdx.x % 4 > 1) return;
  out[threadIdx.x] = __shfl_down_sync(0xffffffff, value, 1, 4);
}

__global__ void in_uneven_loop(int* out, int rounds) {
  int sum = 0;
  for (int round = threadIdx.x % 4; round < rounds; round += 4) {
    const int value = 100 + threadIdx.x;
    sum += __shfl_down_sync(0xffffffff, value, 1, 4);
  }
  out[threadIdx.x] = sum;
}

__global__ void outside_the_mask(int* out) {
  const int value = 100 + threadIdx.x;
  if (threadIdx.x < 4) out[threadIdx.x] = __shfl_xor_sync(0xf, value, 5);
}

__global__ void past_the_block(int* out) {
  const double value = 100.5 + threadIdx.x;
  out[threadIdx.x] = __shfl_down_sync(0xffffffff, value, 2);
}

int* out;

void show(const char* name) {
  cudaDeviceSynchronize();
  printf("%s:", name);
  for (int i = 0; i < 8; ++i) printf(" %d", out[i]);
  printf("\n");
  for (int i = 0; i < 64; ++i) out[i] = -1;
}

int main() {
  cudaMallocManaged(&out, 64 * sizeof(int));
  for (int i = 0; i < 64; ++i) out[i] = -1;
  after_return<<<1, 32>>>(out);
  show("after a return");
  in_uneven_loop<<<1, 32>>>(out, 2);
  show("in an uneven loop");
  outside_the_mask<<<1, 32>>>(out);
  show("outside the mask");
  past_the_block<<<1, 6>>>(out);
  show("past the block");
}
