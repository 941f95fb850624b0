// Memory from cudaMallocAsync is freed sooner than the program thinks.
#include "case.cuh"

__global__ void put(int* data) { *data = 1; }    // FAULT 1
__global__ void reset(int* data) { *data = 0; }  // FAULT 2

/// cudaFree waits for all work, but not if the memory is from a pool.
void free_while_in_use(cudaStream_t stream) {
  int* data = nullptr;
  cudaMallocAsync(&data, sizeof(int), stream);
  put<<<1, 1, 0, stream>>>(data);
  if (fixed) cudaStreamSynchronize(stream);
  cudaFree(data);
}

/// A graph's memory keeps its address, but is gone from a free until the graph's next launch.
void use_between_launches(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t allocate = nullptr;
  int* data = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&data, sizeof(int), stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&allocate, graph);
  for (int round = 0; round < 2; ++round) {
    if (fixed || round == 0) cudaGraphLaunch(allocate, stream);
    reset<<<1, 1, 0, stream>>>(data);
    if (fixed || round == 0) cudaFreeAsync(data, stream);
  }
  cudaGraphExecDestroy(allocate);
  cudaGraphDestroy(graph);
}

int main() {
  free_while_in_use(new_stream());
  use_between_launches(new_stream());
  return finish();
}
