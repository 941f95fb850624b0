// Programs change a kernel node through what cudaGraphKernelNodeGetParams gives them, and keep that.
#include <cstdio>

__global__ void put(int* out, int value) { *out = value; }

int main() {
  int* out = nullptr;
  cudaMallocManaged(&out, sizeof(int));
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  int value = 7;
  void* arguments[] = {&out, &value};
  cudaKernelNodeParams launch{reinterpret_cast<void*>(put), 1, 1, 0, arguments, nullptr};
  cudaGraphNode_t node = nullptr;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  cudaGraphExec_t first = nullptr, second = nullptr;
  cudaGraphInstantiate(&first, graph);
  cudaGraphInstantiate(&second, graph);
  const auto result_of = [&](cudaGraphExec_t instance) {
    cudaGraphLaunch(instance, nullptr);
    cudaDeviceSynchronize();
    return *out;
  };

  cudaGraphKernelNodeGetParams(node, &launch);
  for (int turn = 8; turn < 11; ++turn) {
    *static_cast<int*>(launch.kernelParams[1]) = turn;
    cudaGraphKernelNodeSetParams(node, &launch);
    cudaGraphExecUpdateResultInfo outcome{};
    cudaGraphExecUpdate(second, graph, &outcome);
    const int unchanged = result_of(first);
    printf("%d %d\n", unchanged, result_of(second));
  }
}
