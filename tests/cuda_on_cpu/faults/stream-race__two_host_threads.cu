// One thread has synced its stream, but nothing tells the other so. A relaxed atomic only fixes their order
// here.
#include <pthread.h>

#include "case.cuh"

__global__ void put(int* data) { *data = 1; }
__global__ void add(int* data) { *data += 1; }  // FAULT

int is_done = 0;

void* produce(void* data) {
  put<<<1, 1, 0, cudaStreamPerThread>>>(static_cast<int*>(data));
  cudaStreamSynchronize(cudaStreamPerThread);
  __atomic_store_n(&is_done, 1, fixed ? __ATOMIC_RELEASE : __ATOMIC_RELAXED);
  return nullptr;
}

int main() {
  int* const data = zeros<int>(1);
  pthread_t producer{};
  pthread_create(&producer, nullptr, produce, data);
  while (__atomic_load_n(&is_done, __ATOMIC_ACQUIRE) == 0) {
  }
  add<<<1, 1, 0, cudaStreamPerThread>>>(data);
  pthread_join(producer, nullptr);
  return finish();
}
