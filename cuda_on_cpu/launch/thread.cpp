#include "isogrid_cc/language/thread.hpp"

#include <cstdint>
#include <utility>

#include "engine/cuda_waits.hpp"
#include "engine/watcher.hpp"
#include "launch/grid.hpp"
#include "launch/own_index.hpp"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
[[gnu::tls_model("initial-exec")]] __thread uint3 threadIdx;
[[gnu::tls_model("initial-exec")]] __thread uint3 blockIdx;
[[gnu::tls_model("initial-exec")]] __thread dim3 blockDim;
[[gnu::tls_model("initial-exec")]] __thread dim3 gridDim;
// NOLINTEND(readability-identifier-naming)

namespace isogrid::cc {

namespace engine = detail::engine;

bool on_device() noexcept { return engine::running.block != nullptr; }

unsigned thread_rank() noexcept {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

int voting_barrier(bool yes, Site site) noexcept {
  const OwnIndex own;
  return engine::vote(yes, site).yes;
}

unsigned active_mask(Site site) noexcept {
  const OwnIndex own;
  return engine::converge(site);
}

void poll() noexcept {
  const OwnIndex own;
  engine::poll();
}

namespace {
thread_local bool is_exiting = false;
}

void exit_thread() noexcept { is_exiting = true; }

/// See compiler/exits.hpp. No other fiber runs until the kernel's own function has asked.
extern "C" int isogrid_is_exiting(int is_kernel) noexcept {
  return std::exchange(is_exiting, is_exiting && is_kernel == 0) ? 1 : 0;
}

bool launch_is_cooperative() noexcept { return running_grid()->cooperative; }

void grid_barrier(Site site) noexcept {
  RunningGrid& grid = *running_grid();
  if (!grid.cooperative)
    fail_kernel(Fault::launch_failure, "a grid sync needs cudaLaunchCooperativeKernel", site);
  const OwnIndex own;
  const engine::Away away{engine::Wait::grid, site};
  const bool first = thread_rank() == 0;
  engine::barrier(site);
  if (first) {
    const std::uint64_t blocks = std::uint64_t{gridDim.x} * gridDim.y * gridDim.z;
    const std::uint64_t all_arrived = (grid.barrier_arrivals++ / blocks + 1) * blocks;
    while (grid.barrier_arrivals < all_arrived) engine::yield();
  }
  engine::barrier(site);
}

// The device compiler puts in calls of these two; see compiler/lock_step.hpp.

/// Goes on once no lane of the warp is behind. With the address of a volatile access, it does so only for
/// shared memory.
extern "C" void isogrid_step(const volatile void* address, int writes) noexcept {
  if (!on_device() || (address != nullptr && !is_shared(address))) return;
  // The checker knows a flag by a thread that reads it again and again, so that thread must keep its turn.
  thread_local std::pair<const volatile void*, unsigned> last_read;
  const std::pair read{writes != 0 ? nullptr : address, thread_rank()};
  if (engine::watcher != nullptr && read.first != nullptr && read == last_read) return;
  active_mask({});
  last_read = read;
}

/// The host's code shares a few functions with kernels.
extern "C" const engine::Path** isogrid_path() noexcept {
  thread_local const engine::Path* of_the_host = nullptr;
  return on_device() ? &engine::path() : &of_the_host;
}

}  // namespace isogrid::cc
