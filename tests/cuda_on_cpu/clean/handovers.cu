// Correct ways to hand data from thread to thread, none of which may raise an alarm.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "expect.cuh"

namespace cg = cooperative_groups;

__global__ void locked_add(int* lock, int* total) {
  while (atomicExch(lock, 1) != 0) {
  }
  __threadfence();
  *total += 1;
  __threadfence();
  *static_cast<volatile int*>(lock) = 0;
}

// One thread takes the lock for its whole block.
__global__ void block_locked_add(int* lock, int* totals) {
  if (threadIdx.x == 0) {
    while (*lock != 0 || atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
  }
  __syncthreads();
  totals[(threadIdx.x + blockIdx.x) % blockDim.x] += 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(lock, 0);
}

__global__ void shared_lock(int* out) {
  __shared__ int lock, total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
  while (atomicCAS_block(&lock, 0, 1) != 0) {
  }
  ++total;
  __threadfence_block();
  atomicExch_block(&lock, 0);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

// The ticket goes round the warp by a shuffle, and the last warp resets the counter with a plain store. A
// load that passes the first cache by needs no fence.
__global__ void last_warp_sums(int* parts, unsigned* tickets, int* out) {
  parts[blockIdx.x * 32 + threadIdx.x] = 1;
  __syncwarp();
  unsigned ticket = 0;
  if (threadIdx.x == 0) {
    __threadfence();
    ticket = atomicAdd(tickets, 1);
  }
  if (__shfl_sync(~0U, ticket, 0) != gridDim.x - 1) return;
  for (unsigned at = threadIdx.x; at < gridDim.x * 32; at += 32) atomicAdd(out, __ldcg(&parts[at ^ 1]));
  if (threadIdx.x == 0) *tickets = 0;
}

enum { absent, partial, inclusive };

__global__ void look_back(volatile int* flags, volatile int* partials, int* prefixes) {
  const int block = blockIdx.x;
  partials[block] = 1;
  __threadfence();
  flags[block] = partial;
  int sum = 1;
  for (int before = block - 1, flag = partial; before >= 0 && flag != inclusive; --before) {
    while ((flag = flags[before]) == absent) {
    }
    if (flag == inclusive) __threadfence();
    sum += flag == inclusive ? prefixes[before] : partials[before];
  }
  prefixes[block] = sum;
  __threadfence();
  flags[block] = inclusive;
}

// Flag and value share a word, so no fence is needed.
__global__ void packed_look_back(unsigned* next, volatile unsigned long long* states) {
  const int block = atomicAdd(next, 1);
  states[block] = 1ULL << 2 | partial;
  unsigned long long sum = 1, state = partial;
  for (int before = block - 1; before >= 0 && state % 4 != inclusive; --before) {
    while ((state = states[before]) == absent) {
    }
    sum += state >> 2;
  }
  states[block] = sum << 2 | inclusive;
}

// The first warp has to spin until the second has run.
__global__ void producer_comes_later(int* out) {
  __shared__ int message;
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    message = 7;
    __threadfence_block();
    ready = 1;
  } else if (threadIdx.x == 0) {
    while (ready == 0) {
    }
    *out = message;
  }
}

// As in CUDA's guide.
__global__ void add_by_swap(unsigned long long* total, const int* step, int* highest) {
  unsigned long long found = *total, assumed = 0;
  do {
    assumed = found;
    found = atomicCAS(total, assumed, assumed + *step + 2);
  } while (found != assumed);
  const int own = (blockIdx.x * 32 + threadIdx.x) * 7 % 50;
  if (own > *highest) atomicMax(highest, own);
}

__global__ void rotate_across_grid(int* data) {
  __shared__ int kept[32];
  const cg::grid_group grid = cg::this_grid();
  const int own = grid.thread_rank();
  data[own] = kept[threadIdx.x] = own;
  grid.sync();
  const int next = data[(own + 32) % grid.size()] + kept[31 - threadIdx.x];
  grid.sync();
  data[own] = next;
}

__global__ void in_tiles(int* out) {
  __shared__ int slots[128];
  const auto pair = cg::tiled_partition<64>(cg::this_thread_block());
  const auto eight = cg::tiled_partition<8>(cg::this_thread_block());
  slots[threadIdx.x] = threadIdx.x;
  pair.sync();
  const int far = slots[threadIdx.x ^ 32];
  pair.sync();
  slots[threadIdx.x] = far;
  eight.sync();
  out[threadIdx.x] = cg::reduce(eight, slots[threadIdx.x ^ 7], cg::plus<int>());
}

__device__ void meet(const cg::thread_group& group) { group.sync(); }

__global__ void in_any_group(int* out) {
  __shared__ int slots[64];
  slots[threadIdx.x] = threadIdx.x;
  meet(cg::this_thread_block());
  out[threadIdx.x] = slots[63 - threadIdx.x];
}

// What lane 0 wrote reaches lane 2 by way of lane 1.
__global__ void relay(int* out) {
  __shared__ int message;
  if (threadIdx.x == 0) message = 5;
  if (threadIdx.x < 2) __syncwarp(0x3);
  if (threadIdx.x > 0) __syncwarp(0x6);
  if (threadIdx.x == 2) *out = message;
}

__global__ void scan_with_early_exit(int* data, int count) {
  __shared__ int values[96];
  const int own = threadIdx.x;
  if (own >= count) return;
  values[own] = 1;
  for (int reach = 1; reach < count; reach *= 2) {
    __syncthreads();
    const int earlier = own >= reach ? values[own - reach] : 0;
    __syncthreads();
    values[own] += earlier;
  }
  data[own] = values[own];
}

int main() {
  int* ints = zeros<int>(1);
  locked_add<<<40, 64>>>(zeros<int>(1), ints);
  expect(ints, 2560);
  block_locked_add<<<5, 64>>>(zeros<int>(1), ints = zeros<int>(64));
  expect(ints, 5);
  shared_lock<<<2, 70>>>(ints);
  expect(ints + 1, 70);
  last_warp_sums<<<5, 32>>>(unwritten<int>(160), zeros<unsigned>(1), ints = zeros<int>(1));
  expect(ints, 160);
  look_back<<<20, 1>>>(zeros<int>(20), unwritten<int>(20), ints = unwritten<int>(20));
  expect(ints + 19, 20);
  auto* words = zeros<unsigned long long>(20);
  packed_look_back<<<20, 1>>>(zeros<unsigned>(1), words);
  expect(words + 19, 20ULL << 2 | inclusive);
  producer_comes_later<<<1, 64>>>(ints);
  expect(ints, 7);
  add_by_swap<<<3, 32>>>(words = zeros<unsigned long long>(1), zeros<int>(1), ints = zeros<int>(1));
  expect(words, 192ULL);
  expect(ints, 49);

  ints = unwritten<int>(128);
  void* arguments[] = {&ints};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate_across_grid), 3, 32, arguments);
  expect(ints, 63);
  in_tiles<<<1, 128>>>(ints);
  expect(ints, 284);
  in_any_group<<<1, 64>>>(ints);
  expect(ints, 63);
  relay<<<1, 3>>>(ints);
  expect(ints, 5);
  scan_with_early_exit<<<1, 96>>>(ints, 70);
  expect(ints + 69, 70);
}
