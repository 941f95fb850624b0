// Ways of writing inline PTX that libraries have, beside those of the manual.
#include <cooperative_groups.h>

#include <cstdint>
#include <cstdio>

extern "C" __device__ uint32_t __nvvm_get_smem_pointer(void* address);

template <int N>
struct Constant {
  __device__ constexpr operator int() const { return N; }
};

__global__ void shared_addresses(int* out) {
  __shared__ int tile[32];
  int* const own = &tile[threadIdx.x];
  *own = threadIdx.x;
  int by_pointer, by_builtin;
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(by_pointer) : "l"(own) : "memory");
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(by_builtin) : "r"(__nvvm_get_smem_pointer(own)) : "memory");
  out[threadIdx.x] = 100 * by_pointer + by_builtin;
}

__global__ void objects_as_operands(int* out) {
  asm("mad.lo.s32 %0, %1, %2, %3;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x), "n"(Constant<3>{}), "r"(Constant<4>{}));
}

__global__ void register_as_predicate(int* out) {
  asm volatile(".reg .pred t; setp.ne.u32 t, %1, 0; selp.u32 %0, 7, 8, t;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x));
}

__global__ void register_as_number(int* out) {
  asm volatile(".reg .u32 t; add.u32 t, %1, 40; mov.u32 %0, t;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x));
}

// The copies signal a barrier, but their own wait serves too.
__global__ void copies_awaited_either_way(int* data) {
  __shared__ int tile[32];
  __shared__ uint64_t barrier;
  const uint32_t barrier_at = __cvta_generic_to_shared(&barrier), own_at = __cvta_generic_to_shared(&tile[threadIdx.x]);
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 32;" ::"r"(barrier_at) : "memory");
  __syncthreads();
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(own_at), "l"(data + threadIdx.x) : "memory");
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(barrier_at) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  data[threadIdx.x] = tile[31 - threadIdx.x];
}

__global__ void __cluster_dims__(2, 1, 1) flag_in_another_block(int* out) {
  __shared__ int flag, tile[32];
  const auto cluster = cooperative_groups::this_cluster();
  const unsigned other = cluster.block_rank() ^ 1;
  if (threadIdx.x == 0) flag = 0;
  cluster.sync();
  cluster.map_shared_rank(tile, other)[threadIdx.x] = 10 * other + threadIdx.x + 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("fence.acq_rel.cluster;" ::: "memory");
    *static_cast<volatile int*>(cluster.map_shared_rank(&flag, other)) = 1;
    while (*static_cast<volatile int*>(&flag) == 0) {
    }
    asm volatile("fence.acq_rel.cluster;" ::: "memory");
  }
  __syncthreads();
  if (blockIdx.x == 1) out[threadIdx.x] = tile[threadIdx.x];
  cluster.sync();
}

// Such a barrier waits for the threads that have not returned, whatever its name.
__global__ void barrier_without_a_count(int* out) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) tile[threadIdx.x] = 1 + threadIdx.x;
  asm volatile("bar.sync 1;" ::: "memory");
  if (threadIdx.x < 32) return;
  tile[63 - threadIdx.x] *= 2;
  asm volatile("bar.sync 2;" ::: "memory");
  out[threadIdx.x - 32] = tile[threadIdx.x - 32];
}

__global__ void place_by_type(int* out) {
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  out[threadIdx.x] = 10 * decltype(tile)::meta_group_size() + decltype(tile)::meta_group_rank();
}

int* out;

void show(const char* name) {
  const cudaError_t status = cudaDeviceSynchronize();
  printf("%s: %s %d %d %d\n", name, cudaGetErrorName(status), out[0], out[1], out[31]);
}

int main() {
  cudaMallocManaged(&out, 32 * sizeof(int));
  shared_addresses<<<1, 32>>>(out);
  show("shared addresses");
  objects_as_operands<<<1, 32>>>(out);
  show("objects as operands");
  register_as_predicate<<<1, 32>>>(out);
  show("a register as a predicate");
  register_as_number<<<1, 32>>>(out);
  show("the same name as a number");
  copies_awaited_either_way<<<1, 32>>>(out);
  show("copies awaited either way");
  flag_in_another_block<<<2, 32>>>(out);
  show("a flag in another block");
  barrier_without_a_count<<<1, 64>>>(out);
  show("a barrier without a count");
  place_by_type<<<1, 32>>>(out);
  show("a tile's place, by its type");
}
