// A block reads its partner's shared memory before that is written, or after the partner has ended.
#include <cooperative_groups.h>

#include "case.cuh"

__global__ void __cluster_dims__(2) too_early(int* out) {
  __shared__ int value;
  const auto cluster = cooperative_groups::this_cluster();
  value = 0;
  cluster.sync();
  value = 1;
  if (fixed) cluster.sync();
  out[blockIdx.x] = *cluster.map_shared_rank(&value, cluster.block_rank() ^ 1);  // FAULT 1
  cluster.sync();
}

__global__ void __cluster_dims__(2) too_late(int* out) {
  __shared__ int value;
  const auto cluster = cooperative_groups::this_cluster();
  value = 1;
  cluster.sync();
  out[blockIdx.x] = *cluster.map_shared_rank(&value, cluster.block_rank() ^ 1);  // FAULT 2
  if (fixed) cluster.sync();
}

int main() {
  too_early<<<4, 1>>>(zeros<int>(4));
  too_late<<<4, 1>>>(zeros<int>(4));
  return finish();
}
