// A program with its own `new` and `delete`, which the checker's containers then call too.
#include <cstdlib>
#include <string>
#include <vector>

#include "expect.cuh"

const void* last_deleted = nullptr;

// The names of system calls are the program's to use.
char *send = nullptr, *recv = nullptr;

void* operator new(size_t bytes) { return std::malloc(bytes); }
void operator delete(void* block) noexcept { last_deleted = block, std::free(block); }
void operator delete(void* block, size_t) noexcept { operator delete(block); }

int main() {
  constexpr int bytes = 100;
  recv = unwritten<char>(bytes);
  for (int round = 0; round < 300; ++round) {
    std::string text(bytes, 'a');
    std::vector<char> letters(bytes, 'b');
    send = round % 2 == 0 ? &text[0] : letters.data();
    cudaMemcpy(recv, send, bytes, cudaMemcpyHostToDevice);
  }
  expect(recv, 'b');
  return last_deleted != nullptr ? finish() : 1;
}
