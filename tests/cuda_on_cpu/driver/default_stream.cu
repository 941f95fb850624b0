// Built twice, with --default-stream per-thread -DOTHER and without. Each half prints what its stream 0 is.
#include <cstdio>

static __device__ int value;
__global__ void put(int number);

#ifdef OTHER
#define describe describe_other
#else
void describe_other();
#endif

/// Only the legacy stream cannot be captured, so what stream 0 is given shows in the thread's own capture.
void describe() {
  const int one = 1;
  cudaGraph_t graph = nullptr;
  size_t nodes = 0;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed);
  cudaMemcpyToSymbolAsync(value, &one, sizeof one);
  put<<<1, 1>>>(2);
  const cudaError_t answer = cudaStreamEndCapture(cudaStreamPerThread, &graph);
  if (answer == cudaSuccess) cudaGraphGetNodes(graph, nullptr, &nodes);
  std::printf("%s, %zu nodes\n", answer == cudaSuccess ? "per thread" : "legacy", nodes);
}

#ifndef OTHER
__global__ void put(int number) { value = number; }

int main() {
  describe();
  describe_other();
}
#endif
