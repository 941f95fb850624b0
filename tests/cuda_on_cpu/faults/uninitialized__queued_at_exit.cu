// The program ends without a sync, while the faulty kernel is still queued.
#include <unistd.h>

#include "case.cuh"

__global__ void increment(int* value) { ++*value; }  // FAULT

int main() {
  int* const value = fixed ? zeros<int>(1) : unwritten<int>(1);
  cudaLaunchHostFunc(nullptr, [](void*) { usleep(100'000); }, nullptr);
  increment<<<1, 1>>>(value);
}
