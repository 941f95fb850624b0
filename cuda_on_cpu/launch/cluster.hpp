#pragma once

// The cluster that this OS thread runs. isogrid_cc/device/clusters.h has what kernels see of it.

#include "engine/watcher.hpp"
#include "isogrid_cc/language/records.hpp"

namespace isogrid::cc {

/// All ones for a launch without clusters.
dim3 cluster_of(const LaunchShape& shape);

/// Before this OS thread runs blocks of the launch.
void prepare_clusters(const LaunchShape& shape);

/// The running thread has returned, so its cluster's barrier no longer waits for it.
void leave_cluster();

/// What the checker knows a barrier by, from whichever block of the cluster it is seen.
detail::engine::Signal signal_in_shared_memory(const void* barrier);

}  // namespace isogrid::cc
