#include "check/kernel/launch_watcher.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "check/host/threads.hpp"
#include "check/kernel/async_copies.hpp"
#include "check/kernel/unwritten.hpp"
#include "check/kernel/waits.hpp"
#include "check/reports/wait_faults.hpp"

namespace isogrid::check {
namespace {

/// The records in shared memory stay: they are of another serial, and so count for nothing.
void recycle(BlockState& block) {
  for (Shadow& shadow : block.shared) shadow.forget_writes();
  std::vector<Thread> threads = std::move(block.threads);
  std::ranges::fill(threads, Thread{});
  block = {
      .threads = std::move(threads), .stacks = std::move(block.stacks), .shared = std::move(block.shared)};
}

}  // namespace

[[gnu::tls_model("initial-exec")]] __thread Thread* current = nullptr;

LaunchWatcher::LaunchWatcher(Stream stream, const detail::engine::Launch& launch,
                             const detail::engine::Controls& controls)
    : order({Operation::Type::launch, stream, path_of_call(), launch.grid, std::string{launch.call}},
            launch.may_start_early),
      spins(controls.poll),
      controls_(controls),
      grid_(launch.grid) {}

LaunchWatcher::~LaunchWatcher() {
  current = nullptr;
  // Blocks are left only if the launch has failed, maybe by what one of these threads read.
  for (const auto& [rank, block] : blocks_) {
    for (auto& [thread, carried] : block->carried_poison) {
      carried.store = {};  // Its stack is gone.
      report_unwritten_reads(block->threads[thread]);
    }
  }
}

void LaunchWatcher::set_name(std::string_view name) {
  order.operation().name = name;
  order.operation().is_named = true;
}

void LaunchWatcher::add_clusters(const detail::engine::Clusters& clusters) {
  memory.add_clusters(clusters);
  cluster_shape_ = clusters.shape;
  cluster_.resize(static_cast<std::size_t>(clusters.shape.count()));
}

/// Other blocks' records count in a cluster's shared memory, so none may be left for the next block.
void LaunchWatcher::leave_cluster(BlockState& block) {
  *std::ranges::find(cluster_, &block) = nullptr;
  block.shared.clear();
  fast_paths.clear();
}

BlockState& LaunchWatcher::block_of(Index rank, const Dim3& at) {
  std::unique_ptr<BlockState>& block = blocks_[rank];
  if (block == nullptr) {
    if (spare_blocks_.empty()) spare_blocks_.push_back(std::make_unique<BlockState>());
    block = std::move(spare_blocks_.back());
    spare_blocks_.pop_back();
    block->rank = rank;
    block->serial = order.serial_of(rank);
    block->threads.resize(static_cast<std::size_t>(grid_.threads.count()));
    block->stacks.resize(block->threads.size());
    block->cluster = cluster_;
    if (const auto [x, y, z] = cluster_shape_; !cluster_.empty())
      cluster_[at.x % x + x * (at.y % y + y * (at.z % z))] = block.get();
  }
  return *(last_block_ = block.get());
}

void* LaunchWatcher::start_thread(const Dim3& at, int rank, std::span<const std::byte> stack) {
  const Index block_rank = at.x + grid_.blocks.x * (at.y + Index{grid_.blocks.y} * at.z);
  BlockState& block =
      last_block_ != nullptr && last_block_->rank == block_rank ? *last_block_ : block_of(block_rank, at);
  Thread& thread = block.threads[rank];
  thread.stack_begin = address_of(stack.data());
  thread.stack_bytes = static_cast<std::uint32_t>(stack.size());
  thread.calls = &block.stacks[rank];
  thread.launch = this;
  thread.block = &block;
  thread.rank = static_cast<std::int16_t>(rank);
  return current = &thread;
}

void LaunchWatcher::end_thread(void* token) noexcept {
  Thread& thread = *static_cast<Thread*>(token);
  BlockState& block = *thread.block;
  current = nullptr;
  if (thread.needs_slow_path()) [[unlikely]] {
    settle_last_access(thread);
    if (thread.carries_poison) report_unwritten_reads(thread);
  }
  thread.calls = nullptr;
  spins.note_end_of_thread();
  block.returned_since_barrier = &thread;
  if (++block.returned < std::ssize(block.threads)) return;
  end_copies(block);
  if (!cluster_.empty()) leave_cluster(block);
  last_block_ = nullptr;
  recycle(*spare_blocks_.emplace_back(std::move(blocks_.extract(block.rank).mapped())));
}

void LaunchWatcher::end_kernel(bool misaligned) {
  leave(Wait::other, {}, nullptr, nullptr);
  controls_.end_kernel(misaligned);
  std::terminate();
}

void* LaunchWatcher::leave(Wait wait, Site site, const WarpCall* call, const void* return_address) noexcept {
  Thread* const thread = std::exchange(current, nullptr);
  if (thread == nullptr) return nullptr;
  begin_wait(*thread, wait, site, address_of(return_address));
  if (wait == Wait::warp) {
    arrive_in_warp(*thread, *call);
  } else if (wait == Wait::spin && spins.spins_for_good()) {
    report_endless_spin(*thread, grid_);
    controls_.end_kernel(false);
  }
  return thread;
}

void LaunchWatcher::come_back(void* token) noexcept {
  Thread& thread = *static_cast<Thread*>(token);
  if (thread.is_waiting && thread.wait == Wait::warp) complete_warp_call(thread);
  if (thread.wait == Wait::grid) {
    if (thread.time >= thread.block->barrier_time) complete_grid_sync();
    come_back_from_barrier(token);
  }
  thread.is_waiting = false;
  current = &thread;
}

void* LaunchWatcher::leave_for_barrier(Site site, const void* return_address) noexcept {
  Thread* const thread = std::exchange(current, nullptr);
  if (thread == nullptr) return nullptr;
  const BlockState& block = *thread->block;
  if (block.barrier_call != address_of(return_address) || block.barrier_caller != thread->known_path ||
      block.barrier_line != site.line || thread->needs_slow_path()) [[unlikely]]
    arrive_at_barrier(*thread, site, address_of(return_address));
  return thread;
}

void LaunchWatcher::come_back_from_barrier(void* token) noexcept {
  Thread& thread = *static_cast<Thread*>(token);
  BlockState& block = *thread.block;
  current = &thread;
  thread.is_waiting = false;
  if (thread.time >= block.barrier_time) [[unlikely]] {
    thread.time = block.latest_time + 1;
    complete_barrier(block);
  } else {
    thread.time = block.barrier_time;
  }
}

void LaunchWatcher::release(Signal signal) {
  settle_last_access(*current);
  order.release(*current, signal);
}

void LaunchWatcher::acquire(Signal signal) {
  end_tied_copies(*current->block, signal.name);
  order.acquire(*current, signal);
}

void LaunchWatcher::tie_copies(Signal signal, const void* destination) {
  check::tie_copies(*current, signal.name, address_of(destination));
}

void LaunchWatcher::complete_grid_sync() {
  order.pass_grid_sync();
  fast_paths.clear();
  for (const auto& [rank, block] : blocks_) {
    block->serial = order.serial_of(rank);
    complete_barrier(*block);
  }
}

void LaunchWatcher::on_deadlock() {
  for (const auto& [rank, block] : blocks_) report_if_deadlocked(*block);
}

void LaunchWatcher::suspend() noexcept {
  order.operation().has_stalled = true;
  spins.on_suspend();
  lock_.reset();
}

void LaunchWatcher::resume(bool host_waits) noexcept {
  lock_.emplace();
  fast_paths.clear();  // Memory may have been freed.
  spins.on_resume(host_waits);
}

}  // namespace isogrid::check
