#include "case.cuh"

__global__ void average(const int* sums, const int* counts, int* means) {
#ifdef FIXED
  if (counts[threadIdx.x] == 0) return;
#endif
  means[threadIdx.x] = sums[threadIdx.x] / counts[threadIdx.x];  // FAULT
}

int main() { average<<<1, 4>>>(zeros<int>(4), zeros<int>(4), zeros<int>(4)); }
