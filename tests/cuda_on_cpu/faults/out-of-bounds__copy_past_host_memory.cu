// Copies that are too long for the host's side.
#include <cstdlib>
#include <vector>

#include "case.cuh"

__constant__ float taps[9];
float host_taps[fixed ? 9 : 7] = {1, 2, 1};

void count_bytes_for_a_wider_type() {
  std::vector<float> values(100);
  const size_t bytes = values.size() * (fixed ? sizeof(float) : sizeof(double));
  cudaMemcpy(values.data(), zeros<double>(100), bytes, cudaMemcpyDeviceToHost);  // FAULT 1
}

void start_inside_a_block_and_keep_its_size() {
  auto* const values = static_cast<int*>(std::calloc(50, sizeof(int)));
  const size_t bytes = (fixed ? 49 : 50) * sizeof(int);
  cudaMemcpy(unwritten<int>(50), values + 1, bytes, cudaMemcpyHostToDevice);  // FAULT 2
  std::free(values);
}

int main() {
  count_bytes_for_a_wider_type();
  start_inside_a_block_and_keep_its_size();
  cudaMemcpyToSymbol(taps, host_taps, sizeof taps);  // FAULT 3
  return finish();
}
