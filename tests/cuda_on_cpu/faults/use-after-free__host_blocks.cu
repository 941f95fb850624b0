// Copies to and from blocks that the host has freed.
#include <cstdlib>
#include <string>
#include <vector>

#include "case.cuh"

constexpr int bytes = 256;

int main() {
  char* const device = zeros<char>(bytes);
  void* const block = std::malloc(bytes);
  if (!fixed) std::free(block);
  cudaMemcpy(block, device, bytes, cudaMemcpyDeviceToHost);  // FAULT 1

  std::vector<char> growing(bytes);
  const char* const before_growth = growing.data();
  growing.resize(4 * bytes);
  cudaMemcpy(device, fixed ? growing.data() : before_growth, bytes, cudaMemcpyHostToDevice);  // FAULT 2

  const std::string kept(bytes, 'a');
  const char* const temporary = std::string(bytes, 'a').c_str();
  cudaMemcpy(device, fixed ? kept.c_str() : temporary, bytes, cudaMemcpyHostToDevice);  // FAULT 3
  return finish();
}
