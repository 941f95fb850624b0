// Clusters: their shapes, their barrier, each other's shared memory, and programmatic dependent launch.
#include <cooperative_groups.h>

#include "forms.cuh"

namespace cg = cooperative_groups;

__device__ u32 shared(const void* place) { return __cvta_generic_to_shared(place); }
__device__ u32 in_block(const void* place, u32 rank) {
  u32 address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared(place)), "r"(rank));
  return address;
}

__device__ u64 through_global[sweep_inputs];

__global__ void __cluster_dims__(4, 1, 1) neighbors(Sweep sweep) {
  __shared__ u64 values[128];
  __shared__ u32 bins[16];
  const cg::cluster_group cluster = cg::this_cluster();
  const unsigned next = (cluster.block_rank() + 1) % cluster.num_blocks(), t = threadIdx.x;
  through_global[Sweep::input()] = values[t] = Sweep::random(0);
  if (t < 16) bins[t] = 0;
  cluster.sync();
  SHOW(through_global[Sweep::input() ^ 384]) SHOW(cluster.thread_rank()) SHOW(cg::this_grid().cluster_rank())
  u64* const others = cluster.map_shared_rank(values, next);
  SHOW(cluster.query_shared_rank(others)) SHOW(cluster.query_shared_rank(values)) SHOW(__isClusterShared(others)) SHOW(__isGlobal(others))
  for (int round = 0; round < 20; ++round) {
    const u64 found = others[127 - t];
    cluster.barrier_arrive();
    atomicAdd(cluster.map_shared_rank(bins, found % 4) + found / 4 % 16, 1);
    cluster.barrier_wait();
    values[t] = mixed(found);
    cluster.sync();
  }
  SHOW(values[t]) SHOW(bins[t % 16])
  FORM("ld.shared::cluster", "ld.shared::cluster.u64 %0, [%1];", l, "r"(in_block(values + t, 3 - cluster.block_rank())) : "memory")
  FORM("getctarank", "getctarank.shared::cluster.u32 %0, %1;", r, "r"(in_block(values, t % 4)))
  if (t >= 32) return;
  asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" ::: "memory");
}

__device__ __align__(16) u64 tile_source[128];

/// Each block waits for a copy that the first sends to all, and for stores and a copy from its partner.
__global__ void __cluster_dims__(2) signals(Sweep sweep) {
  __shared__ __align__(16) u64 sent[128], stored[128], copied[128], own[128], barrier;
  const unsigned t = threadIdx.x, partner = __clusterRelativeBlockRank() ^ 1;
  own[t] = Sweep::random(1);
  if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.mbarrier_init.release.cluster;" :: "r"(shared(&barrier)) : "memory");
  asm volatile("fence.proxy.async;" ::: "memory");
  cg::this_cluster().sync();
  if (t == 0) {
    asm volatile("mbarrier.arrive.expect_tx.release.cluster.shared::cluster.b64 _, [%0], 3072;" :: "r"(in_block(&barrier, partner)) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 1024, [%2];"
                 :: "r"(in_block(copied, partner)), "r"(shared(own)), "r"(in_block(&barrier, partner)) : "memory");
    if (partner == 1)
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 1024, [%2], %3;"
                   :: "r"(shared(sent)), "l"(tile_source), "r"(shared(&barrier)), "h"(u16(3)) : "memory");
  }
  asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [%0], %1, [%2];"
               :: "r"(in_block(stored + t, partner)), "l"(Sweep::random(2)), "r"(in_block(&barrier, partner)) : "memory");
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%0], 0; @!p bra AGAIN; }"
               :: "r"(shared(&barrier)) : "memory");
  SHOW(sent[127 - t]) SHOW(stored[127 - t]) SHOW(copied[127 - t])
  cg::this_cluster().sync();
}

__global__ void first(u64* data) {
  data[threadIdx.x] = mixed(threadIdx.x);
  cudaTriggerProgrammaticLaunchCompletion();
}
__global__ void second(u64* data) {
  asm volatile("griddepcontrol.wait;" ::: "memory");
  data[threadIdx.x] += threadIdx.x;
}

__global__ void places(u64* hash) {
  const dim3 at = __clusterIdx(), in = __clusterRelativeBlockIdx();
  cg::this_cluster().sync();
  const u64 block = blockIdx.x + 16 * (blockIdx.y + 16 * blockIdx.z);
  atomicAdd(hash, mixed(block << 32 | at.x << 28 | at.y << 24 | at.z << 20 | in.x << 16 | in.y << 12 | in.z << 8 |
                        __clusterRelativeBlockRank() << 1 | __clusterDimIsSpecified()));
}
__global__ void __cluster_dims__(2, 1, 1) fixed(u64* hash) { atomicAdd(hash, __clusterSizeInBlocks()); }

void launch(const char* name, void (*kernel)(u64*), dim3 blocks, dim3 cluster, u64* hash) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  cudaLaunchConfig_t config{blocks, 2, 0, nullptr, &attribute, 1};
  *hash = 0;
  const cudaError_t answer = cudaLaunchKernelEx(&config, kernel, hash);
  cudaGetLastError(), cudaDeviceSynchronize();
  int largest = -1;
  const cudaError_t asked = cudaOccupancyMaxPotentialClusterSize(&largest, reinterpret_cast<const void*>(kernel), &config);
  cudaGetLastError();
  printf("%s in %u x %u x %u: %s %016llx; at most %d (%s)\n", name, cluster.x, cluster.y, cluster.z, cudaGetErrorName(answer), *hash, largest, cudaGetErrorName(asked));
}

int main(int argc, char** argv) {
  u64 *hash, *tile;
  cudaMallocManaged(&hash, sizeof *hash);
  launch("places", places, {4, 6, 2}, {2, 2, 2}, hash), launch("places", places, {3, 6, 1}, {1, 3, 1}, hash);
  launch("places", places, 4, 1, hash), launch("places", places, 4, {0, 0, 0}, hash), launch("places", places, 4, {2, 0, 1}, hash);
  launch("places", places, 5, 2, hash), launch("places", places, 16, 16, hash);
  printf("large ones: %s\n", cudaGetErrorName(cudaFuncSetAttribute(places, cudaFuncAttributeNonPortableClusterSizeAllowed, 1)));
  launch("places", places, 16, 16, hash), launch("places", places, 32, 32, hash);
  launch("fixed", fixed, 4, 2, hash), launch("fixed", fixed, 4, 4, hash);
  fixed<<<3, 1>>>(hash);
  printf("3 blocks: %s\n", cudaGetErrorName(cudaGetLastError()));
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, fixed);
  printf("attributes: %d, %d x %d x %d\n", attributes.clusterDimMustBeSet, attributes.requiredClusterWidth, attributes.requiredClusterHeight, attributes.requiredClusterDepth);

  cudaGetSymbolAddress(reinterpret_cast<void**>(&tile), tile_source);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 128, 0, nullptr, &early, 1};
  first<<<1, 128>>>(tile);
  cudaLaunchKernelEx(&config, second, tile);
  return run_sweeps(argc, argv, neighbors, signals);
}
