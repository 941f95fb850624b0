// Work that has ended in this run is taken for done, though nothing waited for it.
#include "case.cuh"

__global__ void put(int* data) { *data = 1; }
__global__ void add(int* data) { *data += 1; }                   // FAULT 1
__global__ void twice(int* data) { data[threadIdx.x] *= 2; }     // FAULT 2
__global__ void copy(const int* from, int* to) { *to = *from; }  // FAULT 3

__global__ void wait_for(const volatile int* flag) {
  while (*flag == 0) {
  }
}

/// Many launches, with syncs of their own, come between two that nothing orders.
void a_launch_long_ago() {
  int *const data = zeros<int>(1), *const other = zeros<int>(1);
  const cudaStream_t first = new_stream(), second = new_stream();
  put<<<1, 1, 0, first>>>(data);
  for (int launch = 0; launch < 4200; ++launch) {
    put<<<1, 1, 0, second>>>(other);
    if (launch % 100 == 0) cudaStreamSynchronize(second);
  }
  add<<<1, 1, 0, fixed ? first : second>>>(data);
}

/// cudaMemcpy returns once it has staged the bytes, and a non-blocking stream does not wait for the rest.
void an_upload_from_pageable_memory() {
  const int values[32] = {};
  int* const data = unwritten<int>(32);
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  twice<<<1, 32, 0, new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking)>>>(data);
}

/// The host releases a waiting kernel, and only then writes the data of the launch that is queued behind it.
void a_write_after_the_release() {
  int* words = nullptr;
  cudaMallocHost(&words, 2 * sizeof(int));
  words[0] = words[1] = 0;
  wait_for<<<1, 1>>>(words);
  copy<<<1, 1>>>(words + 1, unwritten<int>(1));
  if (fixed) words[1] = 5;
  *static_cast<volatile int*>(words) = 1;
  if (!fixed) words[1] = 5;
}

int result_of_a_host_function() {
  int* result = nullptr;
  cudaMallocHost(&result, sizeof(int));
  const cudaStream_t stream = new_stream();
  cudaLaunchHostFunc(stream, [](void* place) { *static_cast<int*>(place) = 7; }, result);
  if (fixed) cudaStreamSynchronize(stream);
  return *result;  // FAULT 4
}

int main() {
  a_launch_long_ago();
  an_upload_from_pageable_memory();
  a_write_after_the_release();
  return finish() != 0 || result_of_a_host_function() != 7;
}
