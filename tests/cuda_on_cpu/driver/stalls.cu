// Kernels that never end by themselves, and the order in which waiting ones go on. The argument picks the
// case.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

__managed__ int from_host, arrived, turns, order[12];
__device__ int flag;

__global__ void wait_for(const volatile int* place) {
  while (*place == 0) {
  }
}

// The rewriter finds no wait in this one, so it runs on the thread that launches it.
__global__ void count_for_ever(int* count) {
  for (;;) atomicAdd(count, 1);
}

__global__ void meet() {
  atomicAdd(&arrived, 1);
  while (atomicAdd(&arrived, 0) < gridDim.x) {
  }
}

__global__ void take_turns(int first, bool waits) {
  while (waits && atomicAdd(&flag, 0) == 0) {
  }
  atomicExch(&flag, 1);
  order[atomicAdd(&turns, 1)] = first + threadIdx.x;
}

bool graph_waits_for_the_host() {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  wait_for<<<1, 1, 0, cudaStreamPerThread>>>(&from_host);
  take_turns<<<1, 1, 0, cudaStreamPerThread>>>(0, false);
  cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaGraphInstantiate(&instance, graph);
  cudaGraphLaunch(instance, nullptr);
  const bool has_waited = cudaStreamQuery(nullptr) == cudaErrorNotReady;
  *static_cast<volatile int*>(&from_host) = 1;
  return has_waited && cudaDeviceSynchronize() == cudaSuccess && turns == 1;
}

int* memory = nullptr;

void tidy_up_and_exit(int) {
  const bool tidy = cudaFree(memory) == cudaSuccess && cudaDeviceReset() == cudaSuccess;
  exit(tidy ? 3 : 4);
}

int main(int, char** words) {
  const auto is = [&](const char* name) { return std::strcmp(words[1], name) == 0; };
  if (is("signal-in-kernel") || is("signal-in-wait")) {
    cudaMalloc(&memory, sizeof(int));
    cudaMemset(memory, 0, sizeof(int));
    std::signal(SIGALRM, tidy_up_and_exit);
    ualarm(100'000, 0);
    is("signal-in-wait") ? wait_for<<<1, 1>>>(&from_host) : count_for_ever<<<4, 1>>>(memory);
  }
  if (is("exit-while-waiting")) return wait_for<<<1, 1>>>(&from_host), 0;
  if (is("graph")) return graph_waits_for_the_host() ? 0 : 1;
  if (is("most-blocks")) meet<<<4224, 1>>>();
  if (is("too-many-blocks")) meet<<<1'000'000, 1>>>();
  if (is("order")) {
    for (int launch = 0; launch < 3; ++launch) {
      cudaStream_t stream = nullptr;
      cudaStreamCreate(&stream);
      take_turns<<<1, 4, 0, stream>>>(4 * launch, launch < 2);
    }
  }
  std::printf("%d", cudaDeviceSynchronize());
  for (int turn = 0; turn < turns; ++turn) std::printf(" %d", order[turn]);
}
