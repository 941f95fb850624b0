// Shows kernels and host functions that wait for the host, for another thread or for another stream.
#include <cuda/atomic>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void wait_for(volatile int* flag) {
  while (*flag == 0) {}
}
__global__ void raise_flag(volatile int* flag) { *flag = 1; }
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

template <class T>
T* zeros(T* (*allocate)(size_t), int count = 1) {
  T* const memory = allocate(count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T)), cudaDeviceSynchronize();
  return memory;
}
int* on_device(size_t bytes) {
  int* memory;
  return cudaMalloc(&memory, bytes), memory;
}
int* pinned(size_t bytes) {
  int* memory;
  return cudaMallocHost(&memory, bytes), memory;
}
int fetch(const int* device) {
  int value = -1;
  return cudaDeviceSynchronize(), cudaMemcpy(&value, device, sizeof value, cudaMemcpyDefault), value;
}
void raise_on_host(int* flag) { *static_cast<volatile int*>(flag) = 1; }

cudaStream_t first, second, blocking;
cudaEvent_t start, end;

void work_queues_up() {
  int *const flag = zeros(pinned), *const number = zeros(on_device), *const result = zeros(pinned), *pooled, pageable = 1;
  float ms;
  cudaEventRecord(start, first);
  wait_for<<<1, 1, 0, first>>>(flag);
  cudaMemcpyAsync(number, &pageable, sizeof pageable, cudaMemcpyHostToDevice, first);
  pageable = 9;
  cudaMallocAsync(&pooled, sizeof(int), first);
  cudaMemcpyAsync(pooled, number, sizeof(int), cudaMemcpyDeviceToDevice, first);
  append<<<1, 1, 0, first>>>(pooled, 2);
  cudaEventRecord(end, first), cudaStreamWaitEvent(second, end);
  append<<<1, 1, 0, second>>>(pooled, 3);
  cudaMemcpyAsync(result, pooled, sizeof(int), cudaMemcpyDeviceToHost, second);
  cudaFreeAsync(pooled, second);
  cudaLaunchHostFunc(second, [](void* value) { *static_cast<int*>(value) *= 2; }, result);
  SHOW(cudaStreamQuery(first));
  SHOW(cudaGetLastError());
  SHOW(cudaStreamQuery(second));
  SHOW(cudaEventQuery(end));
  SHOW(cudaEventElapsedTime(&ms, start, end));
  SHOW(cudaGetLastError());
  SHOW(cudaEventSynchronize(start));
  SHOW(cudaStreamSynchronize(cudaStreamLegacy));
  std::this_thread::sleep_for(std::chrono::milliseconds{30});
  raise_on_host(flag);
  while (cudaStreamQuery(second) == cudaErrorNotReady) {}
  cudaEventElapsedTime(&ms, start, end);
  printf("result %d, the wait is timed %d\n", *result, ms >= 29);
}

void the_default_stream() {
  int *const flags = zeros(pinned, 3), *const numbers = zeros(on_device, 2), pageable = 4;
  wait_for<<<1, 1, 0, blocking>>>(flags);
  SHOW(cudaStreamQuery(cudaStreamLegacy));
  raise_on_host(flags), cudaDeviceSynchronize();

  wait_for<<<1, 1>>>(flags + 1);
  SHOW(cudaStreamQuery(blocking));
  SHOW(cudaStreamQuery(first));
  SHOW(cudaMemset(numbers, 0, sizeof(int)));
  SHOW(cudaMemcpy(numbers + 1, numbers, sizeof(int), cudaMemcpyDeviceToDevice));
  append<<<1, 1, 0, blocking>>>(numbers + 1, 5);
  SHOW(cudaStreamQuery(blocking));
  raise_on_host(flags + 1);
  printf("in order %d\n", fetch(numbers + 1));

  wait_for<<<1, 1>>>(flags + 2);
  std::thread late{[&] { std::this_thread::sleep_for(std::chrono::milliseconds{30}), raise_on_host(flags + 2); }};
  cudaMemcpy(numbers, &pageable, sizeof pageable, cudaMemcpyHostToDevice);
  printf("an upload waits for earlier work %d\n", *static_cast<volatile int*>(flags + 2));
  late.join();
}

void other_streams_and_threads() {
  int *const flags = zeros(on_device, 4), *const one = zeros(pinned);
  *one = 1;
  wait_for<<<3, 40, 0, first>>>(flags);
  raise_flag<<<1, 1, 0, second>>>(flags);
  SHOW(cudaStreamSynchronize(first));
  wait_for<<<1, 1, 0, first>>>(flags + 1);
  cudaMemcpyAsync(flags + 1, one, sizeof(int), cudaMemcpyHostToDevice, second);
  SHOW(cudaStreamSynchronize(first));

  wait_for<<<1, 1, 0, first>>>(flags + 2);
  std::thread other{[&] { raise_flag<<<1, 1, 0, second>>>(flags + 2); }};
  SHOW(cudaStreamSynchronize(first));
  other.join();

  cudaStream_t doomed;
  cudaStreamCreateWithFlags(&doomed, cudaStreamNonBlocking);
  int* pooled;
  cudaMallocAsync(&pooled, sizeof(int), second), cudaStreamSynchronize(second);
  wait_for<<<1, 1, 0, doomed>>>(flags + 3);
  SHOW(cudaStreamDestroy(doomed));
  SHOW(cudaFree(pooled));
  cudaMemsetAsync(flags + 3, 1, sizeof(int), second);
  SHOW(cudaDeviceSynchronize());
}

using Counter = cuda::atomic_ref<int, cuda::thread_scope_system>;

__device__ void await_turn(int* turn, int wanted) {
  while (Counter{*turn}.load() != wanted) __nanosleep(100);
}

// Each side doubles the value when the turn is its own.
__global__ void play(int* turn, int* value, int own, int turns) {
  __shared__ int played;
  if (threadIdx.x == 0) played = 0;
  for (; own < turns; own += 2) {
    if (threadIdx.x == 0) await_turn(turn, own);
    __syncthreads();
    if (threadIdx.x == 33) *value = *value * 2 + ++played;
    __syncthreads();
    if (threadIdx.x == 0) Counter{*turn}.store(own + 1);
  }
}

void taking_turns() {
  int* const with_host = zeros(pinned, 2);
  play<<<1, 64, 0, first>>>(with_host, with_host + 1, 0, 20);
  for (int own = 1; own < 20; own += 2) {
    while (__atomic_load_n(with_host, __ATOMIC_ACQUIRE) != own) {}
    with_host[1] += 3;
    __atomic_store_n(with_host, own + 1, __ATOMIC_RELEASE);
  }
  printf("with the host %d\n", fetch(with_host + 1));

  int* const two_streams = zeros(on_device, 2);
  play<<<1, 64, 0, first>>>(two_streams, two_streams + 1, 1, 20);
  play<<<1, 64, 0, second>>>(two_streams, two_streams + 1, 0, 20);
  printf("on two streams %d\n", fetch(two_streams + 1));
}

template <class Condition>
__global__ void wait_until(Condition condition) {
  while (!condition()) {}
}

void a_functor() {
  int* const flag = zeros(pinned);
  wait_until<<<1, 1, 0, first>>>([=] __device__ { return atomicAdd_system(flag, 0) != 0; });
  SHOW(cudaStreamQuery(first));
  raise_on_host(flag), cudaStreamSynchronize(first);
}

void host_functions() {
  int* const number = zeros(pinned);
  std::promise<void> go;
  std::future<void> allowed = go.get_future();
  cudaLaunchHostFunc(first, [](void* future) { static_cast<std::future<void>*>(future)->wait(); }, &allowed);
  append<<<1, 1, 0, first>>>(number, 2);
  append<<<1, 1, 0, second>>>(number, 1);
  SHOW(cudaStreamSynchronize(second));
  SHOW(cudaStreamQuery(first));
  go.set_value();
  printf("after the host function %d\n", fetch(number));
}

__global__ void delay(long long cycles) {
  for (const long long begun = clock64(); clock64() - begun < cycles;) {}
}

void the_clock() {
  delay<<<1, 1, 0, first>>>(1'000'000'000);
  SHOW(cudaStreamQuery(first));
  SHOW(cudaStreamSynchronize(first));
}

__global__ void meet(unsigned* arrived, int* sum) {
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {}
  }
  __syncthreads();
  atomicAdd(sum, 1);
}

void a_grid_barrier_by_hand() {
  int* const words = zeros(on_device, 2);
  meet<<<132, 256>>>(reinterpret_cast<unsigned*>(words), words + 1);
  printf("met %d\n", fetch(words + 1));
}

int main() {
  // A GPU that loads a kernel at its first launch would first wait for those that run.
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaStreamCreate(&blocking), cudaEventCreate(&start), cudaEventCreate(&end);
  for (const auto part : {work_queues_up, the_default_stream, other_streams_and_threads, taking_turns, a_functor,
                          host_functions, the_clock, a_grid_barrier_by_hand})
    part();
}
