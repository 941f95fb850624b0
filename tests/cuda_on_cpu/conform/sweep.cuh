#pragma once

// Runs expressions on many inputs, edge values first, and prints a hash of each one's results. Given a file's
// name, the program also writes every result there, to be compared with a GPU's.

#include <cstdio>
#include <cstring>
#include <vector>

using u64 = unsigned long long;

constexpr int sweep_inputs = 1024, most_rows = 768, name_bytes = 64;

struct Row {
  char name[name_bytes];
  u64 results[sweep_inputs];
};

__host__ __device__ inline u64 mixed(u64 x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9 + 1;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

struct Sweep {
  Row* row;

  __device__ static int input() { return blockIdx.x * blockDim.x + threadIdx.x; }

  /// Operands 0 and 1 meet in every pair of edge values, then all are random.
  template <class T, int count>
  __device__ static T operand(int which, const T (&edges)[count], T random) {
    const int index[] = {input() % count, input() / count, static_cast<int>(mixed(input()) % count)};
    return input() < count * count ? edges[index[which]] : random;
  }
  __device__ static u64 random(int which) { return mixed(input() * 8 + which + 1000); }

  __device__ __noinline__ void record(const char* name, u64 bits) {
    for (int i = 0; input() == 0 && i < name_bytes - 1 && name[i] != 0; ++i) row->name[i] = name[i];
    row++->results[input()] = bits;
  }
};

template <class T>
__device__ u64 bits_of(T value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof(T));
  return bits;
}

/// Which payload a NaN of 64 bits keeps is left open.
__device__ inline u64 bits_of(double value) { return value != value ? ~0ULL : __double_as_longlong(value); }

#define SHOW(...) sweep.record(#__VA_ARGS__, bits_of(__VA_ARGS__));
#define SHOW_ROUNDED(name, ...) \
  SHOW(name##_rn(__VA_ARGS__))  \
  SHOW(name##_rz(__VA_ARGS__)) SHOW(name##_ru(__VA_ARGS__)) SHOW(name##_rd(__VA_ARGS__))

inline void run_sweep(void (*kernel)(Sweep), const char* file) {
  std::vector<Row> rows(most_rows);
  Row* on_device;
  cudaMalloc(&on_device, most_rows * sizeof(Row));
  cudaMemset(on_device, 0, most_rows * sizeof(Row));
  kernel<<<sweep_inputs / 128, 128>>>(Sweep{on_device});
  cudaMemcpy(rows.data(), on_device, most_rows * sizeof(Row), cudaMemcpyDeviceToHost);
  cudaFree(on_device);

  FILE* const all = file != nullptr ? fopen(file, "ab") : nullptr;
  for (const Row& row : rows) {
    if (row.name[0] == 0) break;
    u64 hash = 0;
    for (const u64 result : row.results) hash = mixed(hash + result);
    printf("%08x %s\n", static_cast<unsigned>(hash), row.name);
    if (all != nullptr) fwrite(&row, sizeof(Row), 1, all);
  }
  if (all != nullptr) fclose(all);
}
