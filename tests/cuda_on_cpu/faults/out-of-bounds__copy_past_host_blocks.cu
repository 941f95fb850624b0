// Copies that are too long for a block from one of the other forms of `new`, or for a string.
#include <new>
#include <string>

#include "case.cuh"

constexpr int bytes = 128, copied = fixed ? bytes : 2 * bytes;

struct alignas(64) Wide {
  char letters[bytes];
};

int main() {
  char* const device = zeros<char>(copied);
  const Wide *const one = new Wide{}, *const several = new (std::nothrow) Wide[1]{};
  cudaMemcpy(device, one, copied, cudaMemcpyHostToDevice);      // FAULT 1
  cudaMemcpy(device, several, copied, cudaMemcpyHostToDevice);  // FAULT 2
  delete one;
  delete[] several;

  const char* const letters = new (std::nothrow) char[bytes]{};
  cudaMemcpy(device, letters, copied, cudaMemcpyHostToDevice);  // FAULT 3
  delete[] letters;

  std::string text(bytes, 'a'), other(bytes, 'b');
  cudaMemcpy(device, text.c_str(), copied, cudaMemcpyHostToDevice);  // FAULT 4
  cudaMemcpy(&other[0], device, copied, cudaMemcpyDeviceToHost);     // FAULT 5
  return finish();
}
