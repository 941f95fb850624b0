// The reader's program in the manual's commands. Its answer happens to be right, but it has a race.
#include <cstdio>

__managed__ int total;

__global__ void count() {
  if (total < 32) atomicAdd(&total, 1);
}

int main() {
  count<<<1, 32>>>();
  cudaDeviceSynchronize();
  std::printf("counted %d\n", total);
}
