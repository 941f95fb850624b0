#pragma once

// Clusters of blocks, and programmatic dependent launch.
//
// One OS thread runs all the blocks of a cluster, in turns. Behind the running block's shared memory lies a
// *mirror* for each block of the cluster, which holds that block's shared memory while it does not run.

#include "isogrid_cc/device/atomic_access.h"

namespace isogrid::cc {

/// Of the launch that this OS thread runs.
struct ClusterLayout {
  uint3 shape;       ///< All ones for a launch without clusters.
  bool is_explicit;  ///< The kernel or its launch has named the shape.
};
[[gnu::tls_model("initial-exec")]] extern __thread ClusterLayout cluster_layout;

/// The barrier of all the cluster's threads that have not returned, in its two steps.
void arrive_in_cluster() noexcept;
void wait_for_cluster(Site site) noexcept ISOGRID_CC_PRIMITIVE(wait_for_cluster);

/// Whether the address is in the shared memory of any block of the caller's cluster.
bool is_in_cluster(const void* address) noexcept;

}  // namespace isogrid::cc

inline unsigned __clusterDimIsSpecified() { return isogrid::cc::cluster_layout.is_explicit ? 1 : 0; }
inline dim3 __clusterDim() { return isogrid::cc::cluster_layout.shape; }
inline unsigned __clusterSizeInBlocks() { return __clusterDim().x * __clusterDim().y * __clusterDim().z; }

inline dim3 __clusterGridDimInClusters() {
  return {gridDim.x / __clusterDim().x, gridDim.y / __clusterDim().y, gridDim.z / __clusterDim().z};
}
inline dim3 __clusterIdx() {
  return {blockIdx.x / __clusterDim().x, blockIdx.y / __clusterDim().y, blockIdx.z / __clusterDim().z};
}
inline dim3 __clusterRelativeBlockIdx() {
  return {blockIdx.x % __clusterDim().x, blockIdx.y % __clusterDim().y, blockIdx.z % __clusterDim().z};
}
inline unsigned __clusterRelativeBlockRank() {
  const dim3 at = __clusterRelativeBlockIdx();
  return at.x + __clusterDim().x * (at.y + __clusterDim().y * at.z);
}

inline void __cluster_barrier_arrive() { isogrid::cc::arrive_in_cluster(); }
inline void __cluster_barrier_arrive_relaxed() { isogrid::cc::arrive_in_cluster(); }
inline void __cluster_barrier_wait(ISOGRID_CC_SITE) { isogrid::cc::wait_for_cluster(site); }
inline void __threadfence_cluster() { fence(isogrid::cc::Scope::device); }

inline unsigned __isCtaShared(const void* address) { return isogrid::cc::is_shared(address) ? 1 : 0; }
inline unsigned __isClusterShared(const void* address) { return isogrid::cc::is_in_cluster(address) ? 1 : 0; }

inline unsigned __cluster_query_shared_rank(const void* address) {
  const isogrid::cc::AddressRange own = isogrid::cc::shared_window;
  const auto mirror =
      static_cast<unsigned>((reinterpret_cast<std::uintptr_t>(address) - own.first) / own.bytes);
  return mirror == 0 ? __clusterRelativeBlockRank() : mirror - 1;
}

void* __cluster_map_shared_rank(const void* address, unsigned rank, ISOGRID_CC_SITE) noexcept
    ISOGRID_CC_PRIMITIVE(map_shared_rank);

// Here a kernel starts only once the one before it in its stream has ended, so only the checker needs the
// wait.
inline void cudaTriggerProgrammaticLaunchCompletion() {}
#ifdef ISOGRID_CC_CHECK
extern "C" void isogrid_check_wait_for_earlier_kernel();
inline void cudaGridDependencySynchronize() { isogrid_check_wait_for_earlier_kernel(); }
#else
inline void cudaGridDependencySynchronize() {}
#endif
