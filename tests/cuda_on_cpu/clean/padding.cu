// Kernels that copy padding which nothing wrote, and other uses of memory that only look wrong.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include <cstring>

#include "expect.cuh"

namespace cg = cooperative_groups;

constexpr int rows = 4, width = 7, pitch = 8;

template <class T>
__global__ void write_rows(T* image) {
  if (threadIdx.x % pitch < width) image[threadIdx.x] = T{1};
}

// Whole rows go through shared memory, a local variable and a local array.
template <class T>
__global__ void copy_rows(const T* from, T* to) {
  __shared__ T tile[rows * pitch], twin[rows * pitch];
  tile[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < rows) {
    T row[pitch];
    for (int col = 0; col < pitch; ++col) row[col] = tile[threadIdx.x * pitch + col];
    for (int col = 0; col < pitch; ++col) twin[threadIdx.x * pitch + col] = row[col];
  }
  __syncthreads();
  const T own = twin[threadIdx.x];
  to[threadIdx.x] = own;
}

template <class T>
void copy_padded_rows() {
  T *const from = unwritten<T>(rows * pitch), *const to = unwritten<T>(rows * pitch), host[rows * pitch];
  write_rows<<<1, rows * pitch>>>(from);
  copy_rows<<<1, rows * pitch>>>(from, to);
  cudaMemcpy(host, to, sizeof host, cudaMemcpyDeviceToHost);
  const T one{1};
  if (std::memcmp(&host[pitch], &one, sizeof one) != 0) std::exit(1);
}

// What goes straight from memory to memory can be no part of another result.
__global__ void copy_and_number(const int* from, int* to, int* numbers) {
  to[threadIdx.x] = from[threadIdx.x];
  numbers[threadIdx.x] = 1000 + threadIdx.x;
}

// Only one of the two has padding.
__global__ void copy_pairs(const int* keys, const int* values, int* keys_out, int* values_out) {
  const int key = keys[threadIdx.x];
  const int value = values[threadIdx.x];
  keys_out[threadIdx.x] = key;
  values_out[threadIdx.x] = value;
}

void copy_beside_other_work() {
  constexpr int count = rows * pitch;
  int *const padded = unwritten<int>(count), *const numbers = unwritten<int>(count);
  write_rows<<<1, count>>>(padded);
  copy_and_number<<<1, count>>>(padded, unwritten<int>(count), numbers);
  copy_pairs<<<1, count>>>(numbers, padded, unwritten<int>(count), unwritten<int>(count));
  copy_pairs<<<1, count>>>(padded, numbers, unwritten<int>(count), unwritten<int>(count));
}

// Two stages: one is read while the next is in flight.
__global__ void sum_stages(const int* in, int* out) {
  __shared__ int stages[2][32];
  const cg::thread_block block = cg::this_thread_block();
  int sum = 0;
  cg::memcpy_async(block, stages[0], in, sizeof stages[0]);
  for (int step = 0; step < 3; ++step) {
    cg::memcpy_async(block, stages[(step + 1) % 2], in + 32 * (step + 1), sizeof stages[0]);
    cg::wait_prior<1>(block);
    sum += stages[step % 2][31 - threadIdx.x];
    block.sync();
  }
  cg::wait(block);
  out[threadIdx.x] = sum + 1;
}

__device__ int table[4];
__device__ int other_table[4];
__device__ int* pointer_to_other = other_table;

__global__ void publish(int** address) { *address = table; }
__global__ void put(int* place) { *place = 9; }

// The host may use a variable's address if the device has given it out.
void addresses_from_the_device() {
  int **published = nullptr, *fetched = nullptr;
  cudaMallocManaged(&published, sizeof(int*));
  publish<<<1, 1>>>(published);
  cudaDeviceSynchronize();
  put<<<1, 1>>>(*published);
  cudaMemcpyFromSymbol(&fetched, pointer_to_other, sizeof fetched);
  put<<<1, 1>>>(fetched + 1);
  expect(fetched + 1, 9);
}

int main() {
  copy_padded_rows<char>();
  copy_padded_rows<float>();
  copy_padded_rows<double>();
  copy_padded_rows<float4>();
  copy_beside_other_work();
  int* const out = unwritten<int>(32);
  sum_stages<<<1, 32>>>(zeros<int>(128), out);
  expect(out, 1);
  addresses_from_the_device();
  return finish();
}
