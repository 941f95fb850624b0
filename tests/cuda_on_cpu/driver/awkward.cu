// Names and forms that could mislead the rewriter. It exits with the line of the first wrong result.
#include <type_traits>

__managed__ int out[4];
template <class T>
__constant__ T table[2];

__host__ __device__ int own_indexes(dim3 threadIdx, dim3 blockDim) { return threadIdx.x + blockDim.x; }
__device__ int after_a_barrier() {
  const uint3& kept = threadIdx;
  __syncthreads();
  return kept.x + ::threadIdx.x + own_indexes(threadIdx, blockDim);
}

template <int n, class = typename std::enable_if<n<100>::type> __global__ void compared() {
  out[threadIdx.x] = after_a_barrier() + n;
}

__global__ void named(int name, int blockDim, decltype(name) run) {
  out[0] = name + blockDim + run + table<int>[1];
}

// A kernel that waits in an operator.
struct Waiter {
  __device__ float operator+(float v) const { return __syncthreads(), __syncthreads(), v; }
};
__global__ void hidden_wait(Waiter waiter, float scale) {
  const float own = scale * threadIdx.x;
  out[threadIdx.x] = (waiter + own) + own;
}
__global__ void many_blocks() {
  if (blockIdx.x == gridDim.x - 1) out[0] = blockIdx.x;
}

struct Flags {
  volatile int first, second;
};
__device__ Flags flags;
__global__ void spin() {
  if (threadIdx.x == 32) flags.second = 7;
  while (flags.second == 0) out[0] = 0;
  __syncthreads();
  out[0] = flags.second;
}

#define EXPECT(condition) \
  if (cudaDeviceSynchronize() != cudaSuccess || !(condition)) return __LINE__

int main() {
  compared<50><<<1, 4>>>();
  EXPECT(out[3] == 63);
  const int values[2] = {0, 4000};
  cudaMemcpyToSymbol(table<int>, values, sizeof values);
  named<<<1, 1>>>(1, 20, 300);
  EXPECT(out[0] == 4321);
  hidden_wait<<<1, 4>>>({}, 5);
  EXPECT(out[1] == 10 && out[3] == 30);
  many_blocks<<<1100000, 1>>>();
  EXPECT(out[0] == 1099999);
  spin<<<1, 64>>>();
  EXPECT(out[0] == 7);
}
