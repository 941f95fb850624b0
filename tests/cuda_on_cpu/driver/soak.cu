// soak ROUNDS PLUGIN: uses up threads, streams, events, graphs and libraries, and fails unless memory stays
// flat.
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

__global__ void count(int* counter) {
  extern __shared__ int staged[];
  staged[0] = 1;
  __syncthreads();
  *counter += staged[0];
}

__global__ void wait_for(const volatile int* flag) {
  while (*flag == 0) {
  }
}

int* counter = nullptr;
int* flag = nullptr;
const char* plugin = nullptr;

void require(bool holds, int line = __builtin_LINE()) {
  if (holds) return;
  std::printf("failed at line %d: %s\n", line, cudaGetErrorName(cudaGetLastError()));
  std::exit(1);
}

void launch(cudaStream_t stream) { count<<<1, 1, sizeof(int), stream>>>(counter); }

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreate(&stream) == cudaSuccess);
  return stream;
}

void short_thread() {
  pthread_t thread{};
  const auto work = [](void*) -> void* {
    launch(cudaStreamPerThread);
    cudaStreamSynchronize(cudaStreamPerThread);
    return nullptr;
  };
  require(pthread_create(&thread, nullptr, work, nullptr) == 0 && pthread_join(thread, nullptr) == 0);
}

/// Each follows the last by an event, and the host waits for none.
void chained_streams() {
  static cudaEvent_t last = nullptr;
  for (int link = 0; link < 8; ++link) {
    const cudaStream_t stream = new_stream();
    if (last != nullptr) cudaStreamWaitEvent(stream, last), cudaEventDestroy(last);
    launch(stream);
    cudaEventCreate(&last), cudaEventRecord(last, stream), cudaStreamDestroy(stream);
  }
}

void graph() {
  const cudaStream_t stream = new_stream();
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t instance = nullptr;
  void* scratch = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&scratch, 64, stream), launch(stream), cudaFreeAsync(scratch, stream);
  cudaLaunchHostFunc(stream, [](void*) {}, nullptr);
  cudaStreamEndCapture(stream, &captured), cudaGraphInstantiate(&instance, captured);
  require(cudaGraphLaunch(instance, stream) == cudaSuccess && cudaStreamSynchronize(stream) == cudaSuccess);
  cudaGraphExecDestroy(instance), cudaGraphDestroy(captured), cudaStreamDestroy(stream);
}

void waiting_kernel() {
  *flag = 0;
  wait_for<<<1, 1>>>(flag);
  launch(nullptr);
  *static_cast<volatile int*>(flag) = 1;
  require(cudaDeviceSynchronize() == cudaSuccess);
}

void library() {
  void* const handle = dlopen(plugin, RTLD_NOW);
  require(handle != nullptr);
  int* const values = reinterpret_cast<int* (*)()>(dlsym(handle, "allocate"))();
  for (const char* name : {"launch", "release"})
    require(reinterpret_cast<int (*)(int*)>(dlsym(handle, name))(values) == 0);
  dlclose(handle);
  require(dlopen(plugin, RTLD_NOW | RTLD_NOLOAD) == nullptr);
}

struct Use {
  long heap, resident;  ///< In KiB.
};

Use use_now() {
  long pages = 0;
  std::FILE* const file = std::fopen("/proc/self/statm", "r");
  require(std::fscanf(file, "%*d %ld", &pages) == 1 && std::fclose(file) == 0);
  const auto heap = mallinfo2();
  return {static_cast<long>((heap.uordblks + heap.hblkhd) / 1024), pages * (sysconf(_SC_PAGESIZE) / 1024)};
}

/// The least that is in use over some rounds, since the checker collects its garbage only now and then.
Use least_use_in(int rounds, void (*round)()) {
  Use least = {1L << 40, 1L << 40};
  for (int done = 1; done <= rounds; ++done) {
    round();
    if (done % 16 != 0 || done < rounds / 2) continue;
    const Use now = use_now();
    least = {min(least.heap, now.heap), min(least.resident, now.resident)};
  }
  return least;
}

}  // namespace

int main(int, char** words) {
  const int rounds = std::atoi(words[1]);
  plugin = words[2];
  cudaMalloc(&counter, sizeof(int)), cudaMemset(counter, 0, sizeof(int)), cudaMallocHost(&flag, sizeof(int));
  // The checker remembers so many frees.
  for (int frees = 0; frees < 4096; ++frees) {
    void* memory = nullptr;
    cudaMalloc(&memory, 1), cudaFree(memory);
  }

  const struct {
    const char* name;
    void (*round)();
    int rounds;
  } parts[] = {{"threads", short_thread, rounds},
               {"streams", chained_streams, 10 * rounds},
               {"graphs", graph, rounds},
               {"waits", waiting_kernel, rounds / 32},
               {"libraries", library, rounds / 2}};
  constexpr long most_heap = 400, most_resident = 4096;
  bool is_flat = true;
  for (const auto& part : parts) {
    const Use before = least_use_in(part.rounds, part.round),
              after = least_use_in(2 * part.rounds, part.round);
    std::printf("%s: %d rounds; heap %ld to %ld KiB, resident %ld to %ld KiB\n", part.name, 3 * part.rounds,
                before.heap, after.heap, before.resident, after.resident);
    is_flat =
        is_flat && after.heap - before.heap < most_heap && after.resident - before.resident < most_resident;
    require(cudaDeviceSynchronize() == cudaSuccess);
  }
  return is_flat ? 0 : 1;
}
