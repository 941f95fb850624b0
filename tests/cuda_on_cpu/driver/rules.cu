// What a GPU defines, beyond the recorded cases of gpu_rules. It exits with the line of the first wrong
// result.
#include <climits>
#include <cmath>
#include <cstdint>

__managed__ int first_wrong;
__managed__ float reals[] = {0, -3, 300, INFINITY, 0x1p-130F};
__managed__ int wholes[] = {0, -1, INT_MIN, 64};

#define EXPECT(condition) \
  if (!(condition)) atomicCAS(&first_wrong, 0, __LINE__)

template <int bits>
__device__ unsigned low_bits() {
  return (1U << bits) - 1;
}

__global__ void integers() {
  constexpr int all = 32;
  const unsigned mask = (1U << all) - 1;
  EXPECT(mask == ~0U && low_bits<32>() == ~0U && low_bits<3>() == 7 && (-8 >> 40) == -1);
  EXPECT((1ULL << wholes[3]) == 0 && (5 << wholes[1]) == 0 && (threadIdx.x >> all) == 0);

  EXPECT(static_cast<int>(3e9F) == INT_MAX && static_cast<unsigned>(-2.0) == 0);
  EXPECT(static_cast<unsigned char>(reals[1]) == 0 && static_cast<unsigned char>(reals[2]) == 44);
  EXPECT(static_cast<long long>(reals[3]) == LLONG_MAX && static_cast<unsigned long long>(-reals[3]) == 0);

  // The quotients are unspecified, but the kernel goes on.
  [[maybe_unused]] volatile long long quotient = static_cast<int>(threadIdx.x) / wholes[0];
  quotient = wholes[2] / wholes[1] + 7LL * threadIdx.x % wholes[0];
}

__global__ void nans(float* out) {
  const float zero = reals[0] * threadIdx.x, passed_on = __int_as_float(0xffc00001 + wholes[0]);
  float sum = threadIdx.x > 40 ? passed_on : 0;
  for (int turn = 0; turn < wholes[3]; ++turn) sum += reals[3] * (turn % 2 == 0 ? 1 : -1);
  out[0] = zero / zero, out[1] = sqrtf(reals[1]), out[2] = sum, out[3] = -passed_on * 2;
  for (int at = 0; at < 4; ++at) EXPECT(__float_as_int(out[at]) == 0x7fffffff);
  EXPECT(__float_as_uint(threadIdx.x < 40 ? passed_on : sum) == 0xffc00001);
  EXPECT(__float_as_int(reals[4] * 2) == 1 << 20);
}

struct Counted {
  int value;
  __device__ Counted() : value(atomicAdd(&first_wrong, 1000)) {}
};
__shared__ Counted of_the_file;

__device__ int through(int* const* tiles, int which) { return tiles[which][0]; }

__global__ void shared_addresses() {
  __shared__ int one[4], other[4];
  extern __shared__ int rest[];
  int* const tiles[] = {one, other + 2, &of_the_file.value};
  one[0] = 1, other[2] = 2, of_the_file.value = 3, rest[1] = 4;
  __syncthreads();
  EXPECT(through(tiles, threadIdx.x % 3) == threadIdx.x % 3 + 1);
  const auto narrow = static_cast<std::uint32_t>(__cvta_generic_to_shared(rest));
  EXPECT(*static_cast<int*>(__cvta_shared_to_generic(narrow + 4)) == 4);
  const unsigned back = wholes[1];
  EXPECT((rest + 2)[back] == 4 && __isShared(rest) && !__isLocal(one) && __isLocal(tiles));
}

__managed__ unsigned counter, tickets[200];

__global__ void draw_tickets() {
  if (threadIdx.x % 3 != 0) tickets[atomicAdd(&counter, 2) / 2] += 1;
}

int main() {
  float* out = nullptr;
  cudaMalloc(&out, 4 * sizeof(float));
  integers<<<1, 32>>>();
  nans<<<1, 1>>>(out);
  shared_addresses<<<3, 6, 8>>>();
  draw_tickets<<<5, 60>>>();
  cudaDeviceSynchronize();
  for (const unsigned drawn : tickets)
    if (drawn != 1) return __LINE__;
  // The host keeps its own processor's way.
  if (static_cast<unsigned char>(reals[2]) != 44) return __LINE__;
  return cudaDeviceSynchronize() == cudaSuccess ? first_wrong % 256 + (first_wrong >= 1000 ? 1 : 0) : 255;
}
