// The legacy default stream orders blocking streams around its work. A thread's own default stream does not.
#include "case.cuh"

__global__ void produce(int* value) { *value = 1; }
__global__ void in_between() {}
__global__ void consume(int* value) { ++*value; }  // FAULT

int main() {
  int* const value = zeros<int>(1);
  produce<<<1, 1, 0, new_stream()>>>(value);
  in_between<<<1, 1, 0, fixed ? cudaStreamLegacy : cudaStreamPerThread>>>();
  consume<<<1, 1, 0, new_stream()>>>(value);
  return finish();
}
