// Code that has no proper end must not pass in silence. The argument picks the case.
#include <cstdio>
#include <cstring>

__managed__ volatile int result;

__device__ int forgetful(int value) {  // RETURN
  if (value > 0) return value;
}
__global__ void no_return() { result = forgetful(2 - static_cast<int>(threadIdx.x)); }

__global__ void wait_for_the_host() {
  while (result == 0) {
  }
}

int main(int, char** words) {
  if (std::strcmp(words[1], "return") == 0) no_return<<<1, 3>>>();
  if (std::strcmp(words[1], "wait") == 0) wait_for_the_host<<<1, 1>>>();
  std::printf("%d\n", cudaDeviceSynchronize());
}
