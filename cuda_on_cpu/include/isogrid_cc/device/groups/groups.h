#pragma once

// Cooperative groups: the block, the cluster, the grid, and the type that stands for any group.

#include "isogrid_cc/device/device.h"

namespace isogrid::cc {

/// What any group comes to.
struct Members {
  enum class Kind { lanes, warps, block, cluster, grid };

  Kind kind;
  unsigned lanes = 0;      ///< A mask, for `Kind::lanes`.
  unsigned warps = 0;      ///< A count, for `Kind::warps`.
  unsigned meta_rank = 0;  ///< Which part of its parent it is,
  unsigned meta_size = 1;  ///< and of how many.
};

inline unsigned count_bits(unsigned bits) { return static_cast<unsigned>(__popc(bits)); }
inline unsigned bits_below(unsigned position) { return static_cast<unsigned>((1ULL << position) - 1); }

inline unsigned threads_of_block() { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned long long blocks_of_grid() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
inline unsigned long long block_rank() {
  return blockIdx.x + gridDim.x * (blockIdx.y + 1ULL * gridDim.y * blockIdx.z);
}

/// A number of blocks along each axis, and some more threads.
inline dim3 in_threads(dim3 blocks, uint3 more) {
  return {blocks.x * blockDim.x + more.x, blocks.y * blockDim.y + more.y, blocks.z * blockDim.z + more.z};
}

inline void sync(Members group, Site site) {
  switch (group.kind) {
    case Members::Kind::lanes: sync_lanes(group.lanes, site); break;
    case Members::Kind::warps: meet_warps(group.warps, nullptr, 0, nullptr, site); break;
    case Members::Kind::block: barrier(site); break;
    case Members::Kind::cluster: arrive_in_cluster(), wait_for_cluster(site); break;
    case Members::Kind::grid: grid_barrier(site); break;
  }
}

inline unsigned long long count(Members group) {
  if (group.kind == Members::Kind::lanes) return count_bits(group.lanes);
  if (group.kind == Members::Kind::warps) return group.warps * warp_size;
  if (group.kind == Members::Kind::cluster) return threads_of_block() * __clusterSizeInBlocks();
  return threads_of_block() * (group.kind == Members::Kind::block ? 1 : blocks_of_grid());
}

inline unsigned long long rank_in(Members group) {
  if (group.kind == Members::Kind::lanes) return count_bits(group.lanes & bits_below(lane_id()));
  if (group.kind == Members::Kind::warps) return thread_rank() % (group.warps * warp_size);
  if (group.kind == Members::Kind::cluster)
    return thread_rank() + __clusterRelativeBlockRank() * threads_of_block();
  return thread_rank() + (group.kind == Members::Kind::block ? 0 : block_rank() * threads_of_block());
}

}  // namespace isogrid::cc

namespace cooperative_groups {

class thread_group {
 public:
  explicit thread_group(isogrid::cc::Members members) : members_(members) {}

  void sync(ISOGRID_CC_SITE) const { isogrid::cc::sync(members_, site); }
  unsigned long long thread_rank() const { return rank_in(members_); }
  unsigned long long num_threads() const { return count(members_); }
  unsigned long long size() const { return num_threads(); }

  friend isogrid::cc::Members members_of(const thread_group& group) { return group.members_; }

 private:
  isogrid::cc::Members members_;
};

/// A barrier in two steps. Here all the waiting is done in the second.
struct arrival_token {};

class thread_block : public thread_group {
 public:
  using arrival_token = cooperative_groups::arrival_token;

  thread_block() : thread_group({isogrid::cc::Members::Kind::block}) {}

  ISOGRID_INLINE static void sync(ISOGRID_CC_SITE) { __syncthreads(site); }
  static arrival_token barrier_arrive() { return {}; }
  static void barrier_wait(arrival_token /*token*/, ISOGRID_CC_SITE) { sync(site); }

  static unsigned thread_rank() { return isogrid::cc::thread_rank(); }
  static unsigned num_threads() { return isogrid::cc::threads_of_block(); }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

class cluster_group : public thread_group {
 public:
  using arrival_token = cooperative_groups::arrival_token;

  cluster_group() : thread_group({isogrid::cc::Members::Kind::cluster}) {}

  static void sync(ISOGRID_CC_SITE) { barrier_wait(barrier_arrive(), site); }
  static arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token{}; }
  static void barrier_wait(arrival_token /*token*/ = {}, ISOGRID_CC_SITE) { __cluster_barrier_wait(site); }

  static unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static unsigned thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static unsigned num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned size() { return num_threads(); }
  static dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static dim3 dim_blocks() { return __clusterDim(); }
  static dim3 dim_threads() { return isogrid::cc::in_threads(dim_blocks(), {0, 0, 0}); }
  static dim3 thread_index() { return isogrid::cc::in_threads(block_index(), threadIdx); }

  static unsigned query_shared_rank(const void* address) { return __cluster_query_shared_rank(address); }
  template <class T>
  static T* map_shared_rank(T* address, int rank, ISOGRID_CC_SITE) {
    return static_cast<T*>(__cluster_map_shared_rank(address, rank, site));
  }
};

class grid_group : public thread_group {
 public:
  using arrival_token = cooperative_groups::arrival_token;

  grid_group() : thread_group({isogrid::cc::Members::Kind::grid}) {}

  static bool is_valid() { return isogrid::cc::launch_is_cooperative(); }
  static arrival_token barrier_arrive() { return {}; }
  void barrier_wait(arrival_token /*token*/, ISOGRID_CC_SITE) const { sync(site); }

  static unsigned long long block_rank() { return isogrid::cc::block_rank(); }
  static unsigned long long num_blocks() { return isogrid::cc::blocks_of_grid(); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned long long size() { return num_threads(); }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_threads() { return isogrid::cc::in_threads(gridDim, {0, 0, 0}); }
  static dim3 thread_index() { return isogrid::cc::in_threads(blockIdx, threadIdx); }

  static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static dim3 cluster_index() { return __clusterIdx(); }
  static unsigned long long num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
  static unsigned long long cluster_rank() {
    const dim3 at = cluster_index(), all = dim_clusters();
    return at.x + all.x * (at.y + 1ULL * all.y * at.z);
  }
};

inline thread_block this_thread_block() { return {}; }
inline cluster_group this_cluster() { return {}; }
inline grid_group this_grid() { return {}; }

template <class Group>
ISOGRID_INLINE void sync(const Group& group, ISOGRID_CC_SITE) {
  group.sync(site);
}
template <class Group>
ISOGRID_INLINE void synchronize(const Group& group, ISOGRID_CC_SITE) {
  group.sync(site);
}
template <class Group>
auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
auto group_size(const Group& group) {
  return group.size();
}

}  // namespace cooperative_groups
