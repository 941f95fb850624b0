#include "launch/cluster.hpp"

#include <vector>

#include "engine/cuda_waits.hpp"
#include "isogrid_cc/device/clusters.h"
#include "launch/own_index.hpp"
#include "launch/thread_owned.hpp"

namespace isogrid::cc {

[[gnu::tls_model("initial-exec")]] __thread ClusterLayout cluster_layout;

namespace {

namespace engine = detail::engine;

unsigned threads_of_block() { return blockDim.x * blockDim.y * blockDim.z; }

/// It serves one cluster after another.
class ClusterBarrier {
 public:
  void prepare(std::size_t threads) {
    awaited_.assign(threads, phase_ - 1);
    members_ = pending_ = threads;
  }

  std::uint64_t phase() const { return phase_; }

  /// The phase in which the running thread has last arrived.
  std::uint64_t& own_phase() {
    return awaited_[__clusterRelativeBlockRank() * threads_of_block() + thread_rank()];
  }

  void arrive() {
    own_phase() = phase_;
    count_one();
  }

  void wait(Site site) {
    const engine::Awaited next_phase{&phase_, ~std::uint64_t{0}, own_phase(), true};
    while (!engine::sleep(next_phase, site)) {
    }
  }

  void leave() {
    --members_;
    if (own_phase() != phase_) count_one();
    if (members_ == 0) prepare(awaited_.size());
  }

 private:
  void count_one() {
    if (--pending_ > 0) return;
    ++phase_;
    pending_ = members_;
  }

  std::uint64_t phase_ = 0;
  std::size_t members_ = 0;
  std::size_t pending_ = 0;
  std::vector<std::uint64_t> awaited_;  ///< By the threads' ranks in the cluster.
};

/// `number` tells it from the cluster's others. No address has the top bit, so this is no flag's name.
engine::Signal signal_of_cluster(std::uint64_t number) {
  const dim3 at = __clusterIdx(), all = __clusterGridDimInClusters();
  const std::uint64_t cluster = at.x + all.x * (at.y + std::uint64_t{all.y} * at.z);
  return {std::uint64_t{1} << 63U | cluster << 28U | number, true};
}

std::uintptr_t offset_of(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - shared_window.first;
}

}  // namespace

dim3 cluster_of(const LaunchShape& shape) { return shape.cluster.x != 0 ? shape.cluster : dim3{}; }

void prepare_clusters(const LaunchShape& shape) {
  cluster_layout = {cluster_of(shape), shape.cluster.x != 0};
  if (__clusterSizeInBlocks() > 1)
    thread_owned<ClusterBarrier>().prepare(std::size_t{__clusterSizeInBlocks()} * threads_of_block());
}

void leave_cluster() { thread_owned<ClusterBarrier>().leave(); }

engine::Signal signal_in_shared_memory(const void* barrier) {
  if (__clusterSizeInBlocks() == 1) return {reinterpret_cast<std::uintptr_t>(barrier), false};
  return signal_of_cluster((__cluster_query_shared_rank(barrier) + 1) * shared_window.bytes +
                           offset_of(barrier) % shared_window.bytes);
}

// A cluster of one block does all its waiting in the second step.

void arrive_in_cluster() noexcept {
  if (__clusterSizeInBlocks() == 1) return;
  auto& barrier = thread_owned<ClusterBarrier>();
  if (engine::watcher != nullptr) engine::watcher->release(signal_of_cluster(barrier.phase() % 2));
  barrier.arrive();
}

void wait_for_cluster(Site site) noexcept {
  if (__clusterSizeInBlocks() == 1) {
    barrier(site);
    return;
  }
  auto& barrier = thread_owned<ClusterBarrier>();
  const engine::Signal signal = signal_of_cluster(barrier.own_phase() % 2);
  const OwnIndex own;
  barrier.wait(site);
  if (engine::watcher != nullptr) engine::watcher->acquire(signal);
}

bool is_in_cluster(const void* address) noexcept {
  const unsigned blocks = __clusterSizeInBlocks();
  return offset_of(address) < shared_window.bytes * (blocks > 1 ? blocks + 1 : 1);
}

}  // namespace isogrid::cc

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): CUDA's name
void* __cluster_map_shared_rank(const void* address, unsigned rank, isogrid::cc::Site site) noexcept {
  using namespace isogrid::cc;
  if (rank >= __clusterSizeInBlocks())
    fail_kernel(Fault::illegal_address, "shared memory is mapped to a block that the cluster lacks", site);
  const std::size_t mirror = rank == __clusterRelativeBlockRank() ? 0 : rank + 1;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the window is kept as a number
  return reinterpret_cast<void*>(shared_window.first + mirror * shared_window.bytes +
                                 offset_of(address) % shared_window.bytes);
}
