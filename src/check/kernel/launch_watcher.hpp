#pragma once

// Checks one launch. It hears from the engine how threads start, wait and end, and holds the parts that judge
// their accesses.

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "check/checker.hpp"
#include "check/kernel/fast_path.hpp"
#include "check/kernel/happens_before.hpp"
#include "check/kernel/memory.hpp"
#include "check/kernel/race_rules.hpp"
#include "check/kernel/spins.hpp"
#include "engine/watcher.hpp"

namespace isogrid::check {

class LaunchWatcher final : public detail::engine::Watcher {
  std::optional<Checker::Lock> lock_{
      std::in_place};  ///< First, since the parts need it. Empty during a stall.

 public:
  LaunchWatcher(Stream stream, const detail::engine::Launch& launch,
                const detail::engine::Controls& controls);
  ~LaunchWatcher() override;

  void set_name(std::string_view name) override;
  void add_shared(const void* data, std::size_t bytes, const char* name) override {
    memory.add_shared(data, bytes, name);
  }
  void add_clusters(const detail::engine::Clusters& clusters) override;
  void allow(const void* data, std::size_t bytes) override { memory.allow(data, bytes); }
  void* start_thread(const Dim3& at, int rank, std::span<const std::byte> stack) override;
  void end_thread(void* token) noexcept override;

  void* leave(Wait wait, Site site, const WarpCall* call, const void* return_address) noexcept override;
  void come_back(void* token) noexcept override;
  void* leave_for_barrier(Site site, const void* return_address) noexcept override;
  void come_back_from_barrier(void* token) noexcept override;
  void release(Signal signal) override;
  void acquire(Signal signal) override;
  void tie_copies(Signal signal, const void* destination) override;
  void on_deadlock() override;
  void suspend() noexcept override;
  void resume(bool host_waits) noexcept override;

  /// After a fault that the running thread cannot go on from.
  [[noreturn]] void end_kernel(bool misaligned);

  FastPaths fast_paths;
  KernelMemory memory;
  HappensBefore order;
  RaceRules races{order};
  SpinDetector spins;

 private:
  BlockState& block_of(Index rank, const Dim3& at);
  void leave_cluster(BlockState& block);
  void complete_grid_sync();

  detail::engine::Controls controls_;
  Grid grid_;
  Dim3 cluster_shape_{};
  std::vector<BlockState*> cluster_;  ///< The one that runs; empty for a launch without clusters.
  std::unordered_map<Index, std::unique_ptr<BlockState>> blocks_;
  std::vector<std::unique_ptr<BlockState>> spare_blocks_;
  BlockState* last_block_ = nullptr;
};

}  // namespace isogrid::check
