// Forms of the language and its library that programs in the wild use.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/std/functional>
#include <cuda/std/type_traits>
#include <limits>
#include <nvtx3/nvtx3.hpp>
#include <type_traits>
using namespace std;
namespace cg = cooperative_groups;

__managed__ long long out[16];
void show(const char* what, int count) {
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%s: %d", what, error);
  for (int i = 0; i < count; ++i) printf(" %lld", out[i]), out[i] = 0;
  printf("\n");
}

// --- Objects made on the device
struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int s) : side(s) {}
  __device__ int area() const override { return side * side; }
};
__device__ Shape* shapes[2];
__global__ void make_shapes() { shapes[threadIdx.x] = new Square(threadIdx.x + 3); }
__global__ void use_shapes() {
  out[threadIdx.x] = shapes[threadIdx.x]->area();
  delete shapes[threadIdx.x];
}

// --- Kernels of every spelling
extern "C" {
__global__ void c_linkage(int a, int b = 5) { out[0] = a + b; }
}
namespace a::b {
static __global__ void __launch_bounds__(64, 2) nested() { out[1] = 2; }
}
template <class T> void __global__ special(T) { out[2] = 1; }
template <> void __global__ special<float>(float) { out[2] = 3; }
template __global__ void special<char>(char);
__global__ auto trailing(int v) -> void { out[3] = v; }
template <class... T> __global__ void folded(T... v) { out[4] = (v + ...); }
template <class T> __global__ typename enable_if<is_integral<T>::value>::type chosen(T) { out[5] = 6; }
template <class T> __global__ typename enable_if<!is_integral<T>::value>::type chosen(T) { out[5] = -6; }
template <template <class> class Op, auto v> __global__ void with_op() { out[6] = Op<int>()(v); }
template <class T> struct Twice { __device__ T operator()(T v) const { return 2 * v; } };
class Secret {
  int value = 8;
  friend __global__ void befriended(Secret);
};
__global__ void befriended(Secret s) { out[7] = s.value; }
__global__ void array_parameter(const long long in[], const __grid_constant__ int k) { out[8] = in[0] + k; }
template <int (*f)(int)> __global__ void through() { out[9] = f(3); }
__device__ int cube(int v) { return v * v * v; }
__global__ void jumps(int n) {
  __shared__ int s;
  if (n > 0) goto end;
  s = 1;
end:
  switch (n) { case 1: __shared__ int t; t = 11; out[10] = t; break; default: break; }
}
__global__ void with_static() {
  static __device__ int calls = 11;
  static const int table[3] = {1, 2, 3};
  out[11] = calls += table[threadIdx.x];
}

// --- Shared memory of every spelling
struct Pair { int a, b; __device__ Pair() {} };
template <class T> struct SharedOf {
  __device__ operator T*() { extern __shared__ int raw[]; return reinterpret_cast<T*>(raw); }
};
extern __shared__ __align__(16) unsigned char pool[];
__shared__ int file_scope[4];
template <class T, int n> __global__ void shared_forms() {
  __shared__ union { int i[n]; float f[n]; } both;
  __shared__ struct { int x; } one, two;
  volatile __shared__ T v[n];
  __shared__ alignas(128) Pair pairs[n];
  __shared__ typename conditional<(n > 2), int, char>::type picked;
  extern __shared__ float rows[][2];
  T* typed = SharedOf<T>();
  both.i[threadIdx.x] = v[threadIdx.x] = typed[threadIdx.x] = file_scope[threadIdx.x] = pairs[threadIdx.x].a = threadIdx.x;
  if (threadIdx.x == 0) one.x = 1, two.x = 2, picked = 300;
  __syncthreads();
  if (threadIdx.x == 0) {
    out[0] = both.i[3] + v[2] + typed[1] + file_scope[3] + pairs[2].a + one.x + two.x + picked;
    out[1] = (void*)pool == (void*)typed && (void*)rows == (void*)pool;
    out[2] = (uintptr_t)pairs % 128;
  }
}

// --- Overloads that nvcc adds
__global__ void overloads(float f, double d, int i, unsigned u, long long l, size_t z) {
  out[0] = sizeof(min(f, f)) + 10 * sizeof(max(f, d)) + 100 * sizeof(min(i, l > 0 ? 1 : 2)) + 1000 * sizeof(max(z, z));
  out[1] = min(i, u);
  out[2] = sizeof(sqrt(f)) + 10 * sizeof(pow(f, 2)) + 100 * sizeof(abs(f)) + 1000 * sizeof(abs(l));
  out[3] = isnan(f) + 2 * !!isinf(1 / (f - f)) + 4 * !!isfinite(d) + 8 * !!signbit(-f);
  out[4] = llrintf(f) + lroundf(f) * 10 + llabs(l) * 100 + ullmin(z, 3) * 1000 + umax(u, 1) * 10000;
  out[5] = ::min(i, 3) + std::max(i, 4) + std::min<long long>(l, 2);
  out[6] = numeric_limits<int>::max() - INT_MAX + (FLT_MAX > 1);
  array<int, 3> values{3, 1, 2};
  out[7] = values[1] + values.size();
  out[8] = __isnanf(f) + __isinff(f) + !!__finitef(f) + __signbitf(f) + __isnan(d) + !!__finite(d);
  out[9] = __double2hiint(d) + __mul24(i, 3) + __sad(i, 1, 2) + __float2half_rn(f).operator float();
  char text[4];
  memset(text, 7, 4), memcpy(text, &u, 1);
  out[10] = text[0] + text[3];
  int* scratch = (int*)alloca(u * sizeof(int));
  scratch[u - 1] = 5, out[11] = scratch[u - 1];
}

// --- Recursion, with the stack that the program asks for
__device__ __noinline__ int deep(int n) {
  volatile int pad[64];
  pad[n % 64] = n;
  return n == 0 ? 0 : deep(n - 1) + pad[n % 64] % 2;
}
__global__ void recurse(int n) { 
  __syncthreads();
  const int sum = deep(n);
  if (threadIdx.x == 0) out[0] = sum;
}
__global__ void large_frame() {
  volatile int local[70000];
  for (int i = 0; i < 70000; ++i) local[i] = i;
  __syncthreads();
  if (threadIdx.x == 0) out[1] = local[69999];
}

// --- Lambdas
template <class F> __global__ void apply(F f) { out[threadIdx.x] = f(threadIdx.x); }
struct Scaler {
  int by;
  void run() { apply<<<1, 2>>>([*this] __device__(int i) { return by * (i + 1); }); }
};

__global__ void builtins() {
  int* p = nullptr;
  out[0] = __builtin_expect(threadIdx.x, 0) + warpSize;
  __builtin_assume(warpSize == 32);
  out[1] = (long long)__builtin_assume_aligned(p, 16);
  dim3 d = threadIdx; uint3 u = blockDim; out[2] = d.x + u.y;
  out[3] = sizeof(cg::this_thread_block().thread_rank());
}

// --- libcu++'s atomics: a lock, a chain of blocks, and every operation
__device__ cuda::atomic<int, cuda::thread_scope_device> lock_word;
__device__ unsigned turn;
__global__ void scoped_atomics() {
  for (int expected = 0; !lock_word.compare_exchange_weak(expected, 1, cuda::memory_order_acquire);) expected = 0;
  ++out[0];
  lock_word.store(0, cuda::std::memory_order_release);
  if (threadIdx.x != 0) return;
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> whose(turn);
  while (whose.load(cuda::memory_order_acquire) != blockIdx.x) {}
  out[1] = out[1] * 10 + blockIdx.x + 1;
  whose++;
  if (blockIdx.x != 0) return;
  __shared__ cuda::atomic<float, cuda::thread_scope_block> real;
  real = 1.5f, real += 2, real.fetch_max(3), real.fetch_sub(0.5f);
  cuda::atomic_ref<long long> word(out[2]);
  word = 12, word &= 10, word |= 3, word ^= 16, word.fetch_min(30), --word, word.wait(0), word.notify_all();
  out[3] = real + cuda::std::is_same<decltype(word.exchange(1)), long long>::value;
}

static_assert(cuda::std::identity{}(3) == 3);

struct Domain {
  static constexpr const char* name = "forms";
};

struct Phase {
  static constexpr const char* message = "phase";
};

int main() {
  NVTX3_FUNC_RANGE();
  const nvtx3::scoped_range whole{"main", nvtx3::rgb{1, 2, 3}};
  const nvtx3::scoped_range_in<Domain> part{
      nvtx3::event_attributes{nvtx3::registered_string_in<Domain>::get<Phase>(), nvtx3::payload{42}}};
  const nvtx3::event_attributes attributes{"short", nvtx3::category{3}};
  if (const nvtx3::range_handle range = nvtx3::start_range(attributes)) nvtx3::end_range(range);
  nvtxMarkEx(attributes.get());
  nvtx3::mark("here");
  nvtxNameCudaDeviceA(0, "only");
  const int pushed = nvtxRangePushA("all"), popped = nvtxRangePop();
  printf("nvtx: %d %d %d\n", pushed, popped, NVTX_EVENT_ATTRIB_STRUCT_SIZE);
  scoped_atomics<<<4, 64>>>();
  show("atomics", 4);
  make_shapes<<<1, 2>>>(), use_shapes<<<1, 2>>>();
  show("objects", 2);
  c_linkage<<<1, 1>>>(1), a::b::nested<<<1, 1>>>(), special<<<1, 1>>>(1.f), trailing<<<1, 1>>>(4), folded<<<1, 1>>>(1, 2l, 2.0);
  chosen<<<1, 1>>>('a'), with_op<Twice, 7><<<1, 1>>>(), befriended<<<1, 1>>>({}), array_parameter<<<1, 1>>>(out, 3);
  through<cube><<<1, 1>>>(), jumps<<<1, 1>>>(1), with_static<<<1, 1>>>();
  show("kernels", 12);
  shared_forms<int, 4><<<1, 4, 64, 0>>>();
  show("shared", 3);
  overloads<<<1, 1>>>(2.5f, 1.5, -1, 7, -9, 5);
  show("overloads", 12);
  large_frame<<<1, 2>>>();
  cudaDeviceSynchronize(), out[2] = cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20);
  cudaDeviceSetLimit(cudaLimitStackSize, 200 << 10), recurse<<<1, 2>>>(600);
  show("stack", 3);
  Scaler{3}.run();
  show("lambdas", 2);
  builtins<<<1, 1, 0, NULL>>>();
  show("builtins", 4);
}
