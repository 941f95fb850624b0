#pragma once

#include "isogrid_cc/device/clusters.h"
#include "isogrid_cc/device/machine.h"

namespace isogrid::cc::ptx::special {

inline uint3 tid() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
inline dim3 ntid() { return blockDim; }
inline uint3 ctaid() { return blockIdx; }
inline dim3 nctaid() { return gridDim; }

inline unsigned laneid() { return lane_id(); }
inline unsigned warpid() { return thread_rank() / warp_size; }
inline unsigned nwarpid() { return 64; }
inline unsigned lanemask_eq() { return 1U << lane_id(); }
inline unsigned lanemask_lt() { return lanemask_eq() - 1; }
inline unsigned lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline unsigned lanemask_ge() { return ~lanemask_lt(); }
inline unsigned lanemask_gt() { return ~lanemask_le(); }

/// The blocks are dealt to the device's multiprocessors in turn.
inline unsigned nsmid() { return multiprocessors; }
inline unsigned smid() { return (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) % nsmid(); }

inline dim3 clusterid() { return __clusterIdx(); }
inline dim3 nclusterid() { return __clusterGridDimInClusters(); }
inline dim3 cluster_ctaid() { return __clusterRelativeBlockIdx(); }
inline dim3 cluster_nctaid() { return __clusterDim(); }
inline unsigned cluster_ctarank() { return __clusterRelativeBlockRank(); }
inline unsigned cluster_nctarank() { return __clusterSizeInBlocks(); }
inline unsigned is_explicit_cluster() { return __clusterDimIsSpecified(); }

inline unsigned long long clock64() { return ::clock64(); }
inline unsigned clock() { return static_cast<unsigned>(clock64()); }
inline unsigned clock_hi() { return static_cast<unsigned>(clock64() >> 32); }

/// In nanoseconds, of which the clock has 1.98 cycles.
inline unsigned long long globaltimer() { return clock64() * 50 / 99; }
inline unsigned globaltimer_lo() { return static_cast<unsigned>(globaltimer()); }
inline unsigned globaltimer_hi() { return static_cast<unsigned>(globaltimer() >> 32); }

[[gnu::pure]] unsigned dynamic_smem_size() noexcept;
[[gnu::pure]] unsigned total_smem_size() noexcept;

}  // namespace isogrid::cc::ptx::special
