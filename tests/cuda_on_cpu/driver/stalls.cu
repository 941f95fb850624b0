// Kernels that never end by themselves, and the order in which waiting ones go on. The argument picks the
// case.
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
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

__global__ void wait_in_a_counted_loop(const volatile int* place) {
  for (long long tries = 0; tries < 1LL << 60; ++tries)
    if (*place != 0) break;
}

__global__ void wait_by_goto(const volatile int* place) {
again:
  if (*place == 0) goto again;
}

// The compiler finds no wait in this one, so it runs on the thread that launches it.
__global__ void count_for_ever(int* count) {
  for (;;) atomicAdd(count, 1);
}

__global__ void meet() {
  atomicAdd(&arrived, 1);
  while (atomicAdd(&arrived, 0) < gridDim.x * blockDim.x) {
  }
}

__global__ void take_turns(int first, bool waits) {
  while (waits && atomicAdd(&flag, 0) == 0) {
  }
  atomicExch(&flag, 1);
  order[atomicAdd(&turns, 1)] = first + threadIdx.x;
}

void release_kernels() { *static_cast<volatile int*>(&from_host) = 1; }

bool graph_waits_for_the_host() {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  wait_for<<<1, 1, 0, cudaStreamPerThread>>>(&from_host);
  take_turns<<<1, 1, 0, cudaStreamPerThread>>>(0, false);
  cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaGraphInstantiate(&instance, graph);
  cudaGraphLaunch(instance, nullptr);
  const bool has_waited = cudaStreamQuery(nullptr) == cudaErrorNotReady;
  release_kernels();
  return has_waited && cudaDeviceSynchronize() == cudaSuccess && turns == 1;
}

bool is_released_by_the_host(void (*kernel)(const volatile int*), int blocks, int threads) {
  kernel<<<blocks, threads>>>(&from_host);
  const bool has_waited = cudaStreamQuery(nullptr) == cudaErrorNotReady;
  release_kernels();
  return has_waited && cudaDeviceSynchronize() == cudaSuccess;
}

/// A fiber takes at least one page, so a launch that had started all of these threads would take a gigabyte.
bool big_grid_waits_in_little_memory() {
  constexpr long most_kib = 512 << 10;
  rusage use{};
  return is_released_by_the_host(wait_for, 1000, 256) && getrusage(RUSAGE_SELF, &use) == 0 &&
         use.ru_maxrss < most_kib;
}

/// A timer's handler releases each kernel, while the host is in the runtime or in `malloc`.
bool is_released_by_a_timer(int timer, int signal, int microseconds, int launches) {
  std::signal(signal, [](int) { release_kernels(); });
  const itimerval period{{0, microseconds}, {0, microseconds}};
  setitimer(timer, &period, nullptr);
  for (int launch = 0; launch < launches; ++launch) {
    *static_cast<volatile int*>(&from_host) = 0;
    wait_for<<<1, 64>>>(&from_host);
    if (cudaDeviceSynchronize() != cudaSuccess) return false;
  }
  return true;
}

bool child_exits_while_a_kernel_waits() {
  wait_for<<<1, 1>>>(&from_host);
  const pid_t child = fork();
  if (child == 0) exit(cudaDeviceSynchronize() == cudaErrorInitializationError ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  release_kernels();
  return status == 0 && cudaDeviceSynchronize() == cudaSuccess;
}

__global__ void say_last() { printf("last"); }

void leave_work_queued() {
  wait_for<<<1, 1>>>(&from_host);
  cudaLaunchHostFunc(nullptr, [](void*) { usleep(50'000); }, nullptr);
  say_last<<<1, 1>>>();
  release_kernels();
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
  if (is("exit-with-work-queued")) return leave_work_queued(), 0;
  if (is("counted-loop")) return is_released_by_the_host(wait_in_a_counted_loop, 1, 1) ? 0 : 1;
  if (is("goto")) return is_released_by_the_host(wait_by_goto, 1, 1) ? 0 : 1;
  if (is("big-grid")) return big_grid_waits_in_little_memory() ? 0 : 1;
  if (is("alarms")) return is_released_by_a_timer(ITIMER_REAL, SIGALRM, 50, 1000) ? 0 : 1;
  if (is("profiler")) return is_released_by_a_timer(ITIMER_PROF, SIGPROF, 100, 20) ? 0 : 1;
  if (is("fork")) return child_exits_while_a_kernel_waits() ? 0 : 1;
  if (is("graph")) return graph_waits_for_the_host() ? 0 : 1;
  if (is("most-blocks")) meet<<<4224, 1>>>();
  if (is("too-many-blocks")) meet<<<1'000'000, 1>>>();
  if (is("one-block-too-many")) meet<<<265, 1024>>>();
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
