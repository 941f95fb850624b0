#include "isogrid_cc/device/barriers.h"

#include <bit>

#include "engine/cuda_waits.hpp"
#include "engine/watcher.hpp"
#include "launch/cluster.hpp"
#include "launch/own_index.hpp"

namespace isogrid::cc {
namespace {

namespace engine = detail::engine;

constexpr std::uint64_t parity_bit = std::uint64_t{1} << 63U;

engine::Signal signal_of(const void* barrier, unsigned parity) {
  engine::Signal signal = signal_in_shared_memory(barrier);
  signal.name += parity;
  return signal;
}

}  // namespace

int meet_at_named_barrier(unsigned name, unsigned threads, bool waits, bool yes, Site site) noexcept {
  if (name >= engine::named_barriers || threads == 0 || threads % warp_size != 0)
    fail_kernel(Fault::illegal_instruction, "a barrier needs a name below 16 and whole warps", site);
  // A GPU counts warps, so the first lane stands in for those that are missing.
  const unsigned lanes = ballot(~0U, true, site);
  const bool is_first = static_cast<int>(lane_id()) == std::countr_zero(lanes);

  engine::NamedBarrier& barrier = engine::named_barrier(static_cast<int>(name));
  const std::uint64_t phase = barrier.phase, parity = phase % 2;
  const engine::Signal signal{std::uint64_t{name} * 2 + parity, false};
  if (engine::watcher != nullptr) engine::watcher->release(signal);
  barrier.yes[parity] += yes ? 1 : 0;
  barrier.arrived += is_first ? 1 + warp_size - std::popcount(lanes) : 1;
  if (barrier.arrived >= threads) {
    barrier.arrived = 0;
    barrier.yes[++barrier.phase % 2] = 0;
  }
  if (!waits) return 0;

  const OwnIndex own;
  engine::sleep({&barrier.phase, ~std::uint64_t{0}, phase, false}, site);
  if (engine::watcher != nullptr) engine::watcher->acquire(signal);
  return barrier.yes[parity];
}

PhasedBarrier apply_arrival(PhasedBarrier* barrier, Arrival arrival, Site site) noexcept {
  const PhasedBarrier before = *barrier;
  if (arrival.count > before.pending)
    fail_kernel(Fault::launch_failure, "an mbarrier gets more arrivals than its phase expects", site);
  if (engine::watcher != nullptr) engine::watcher->release(signal_of(barrier, before.parity));
  barrier->bytes += arrival.bytes;
  barrier->pending -= arrival.count;
  if (arrival.drops) barrier->expected -= arrival.count;
  if (barrier->pending == 0 && barrier->bytes == 0) {
    barrier->pending = barrier->expected;
    barrier->parity ^= 1U;
  }
  return before;
}

bool await_phase(const PhasedBarrier* barrier, unsigned parity, Site site) noexcept {
  const OwnIndex own;
  const bool has_ended = engine::sleep(
      {reinterpret_cast<const std::uint64_t*>(barrier), parity_bit, parity != 0 ? parity_bit : 0, true},
      site);
  if (has_ended && engine::watcher != nullptr) engine::watcher->acquire(signal_of(barrier, parity));
  return has_ended;
}

void tie_copies(const void* barrier, const void* destination) noexcept {
  if (engine::watcher == nullptr) return;
  const engine::Signal signal = signal_of(barrier, static_cast<const PhasedBarrier*>(barrier)->parity);
  engine::watcher->tie_copies(signal, destination);
  engine::watcher->release(signal);
}

}  // namespace isogrid::cc
