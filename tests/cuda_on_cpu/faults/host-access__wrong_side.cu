// Pointers of one side are given where the other's belong, and nobody looks at the answers.
#include "case.cuh"

__device__ int limit, table[32];

__global__ void fill(int* values) { values[threadIdx.x] = 1; }  // FAULT 4

void download_with_the_direction_of_an_upload() {
  int values[8] = {};
  const cudaMemcpyKind direction = fixed ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
  cudaMemcpy(values, zeros<int>(8), sizeof values, direction);  // FAULT 1
}

/// With pinned memory the call succeeds, as a download.
void upload_with_swapped_pointers() {
  int *const device = zeros<int>(8), *pinned = nullptr;
  cudaMallocHost(&pinned, 8 * sizeof(int));
  int *const to = fixed ? device : pinned, *const from = fixed ? pinned : device;
  cudaMemcpy(to, from, 8 * sizeof(int), cudaMemcpyHostToDevice);  // FAULT 2
}

void copy_to_a_variable_as_to_a_pointer() {
  const int value = 3;
  if (fixed) cudaMemcpyToSymbol(limit, &value, sizeof value);
  if (!fixed) cudaMemcpy(&limit, &value, sizeof value, cudaMemcpyHostToDevice);  // FAULT 3
}

void pass_the_hosts_address_of_a_variable() {
  void* on_device = table;
  if (fixed) cudaGetSymbolAddress(&on_device, table);
  fill<<<1, 32>>>(static_cast<int*>(on_device));
}

int main() {
  download_with_the_direction_of_an_upload();
  upload_with_swapped_pointers();
  copy_to_a_variable_as_to_a_pointer();
  pass_the_hosts_address_of_a_variable();
  return finish();
}
