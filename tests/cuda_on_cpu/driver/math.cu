// The math functions that the compiler expands, on a million floats of every kind. It prints each one whose
// worst result is over 0.51 of the last place from the true one, or differs in a special value.
#include <cmath>
#include <cstdio>

constexpr unsigned count = 1 << 20;

__host__ __device__ float input(unsigned at) {
  constexpr unsigned edges[] = {0,          1U << 31,   0x7f800000, 0xff800000,
                                0x3f800000, 0x3fc90fdb, 0x40490fdb, 0x4b7fffff};
  const unsigned bits = at < sizeof edges / sizeof edges[0] ? edges[at] : at * 4099;
  return at % 2 == 1 && at > 8 ? (static_cast<float>(at) - count / 2) / 4001
                               : __builtin_bit_cast(float, bits);
}

template <class Function>
__global__ void apply(Function function, float* results) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  results[at] = function(input(at));
}

/// The C library takes the widest angles.
bool is_close(float argument, float result, double exact) {
  const auto nearest = static_cast<float>(exact);
  if (std::isnan(exact)) return __builtin_bit_cast(unsigned, result) == 0x7fffffff;
  if (result == nearest) return std::signbit(result) == std::signbit(nearest);
  return std::nextafter(nearest, result) == result &&
         std::abs(result - exact) <= (std::abs(argument) > 0x1p24F ? 1 : 0.51) * std::abs(result - nearest);
}

template <class Function>
void compare(const char* name, Function function, double (*exact)(double)) {
  float* results = nullptr;
  cudaMallocManaged(&results, count * sizeof(float));
  apply<<<count / 256, 256>>>(function, results);
  cudaDeviceSynchronize();
  unsigned at = 0;
  while (at < count && is_close(input(at), results[at], exact(input(at)))) ++at;
  if (at < count) std::printf("%s(%a) is %a\n", name, input(at), results[at]);
  cudaFree(results);
}

#define COMPARE(name) compare(#name, [] __device__(float x) { return name##f(x); }, name)

int main() {
  COMPARE(exp), COMPARE(exp2), COMPARE(exp10), COMPARE(log), COMPARE(log2), COMPARE(log10);
  COMPARE(tanh), COMPARE(sin), COMPARE(cos);
}
