#pragma once

// Barriers that only some threads of a block come to: the named ones, and `mbarrier`s in shared memory.

#include "isogrid_cc/device/atomic_access.h"
#include "isogrid_cc/device/warp.h"

namespace isogrid::cc {

/// Counts the caller's warp in at one of a block's 16 barriers, which opens once `threads` have come. If it
/// `waits` for that, it returns how many have said `yes`.
int meet_at_named_barrier(unsigned name, unsigned threads, bool waits, bool yes, Site site) noexcept
    ISOGRID_CC_PRIMITIVE(named_barrier);

/// An `mbarrier`. A phase ends once all arrivals have been made and all expected bytes have come.
struct alignas(8) PhasedBarrier {
  std::uint64_t pending : 21;   ///< Arrivals.
  std::uint64_t expected : 20;  ///< Arrivals of each phase.
  std::int64_t bytes : 22;
  std::uint64_t parity : 1;  ///< Of the present phase.
};

/// What one instruction does to a barrier.
struct Arrival {
  unsigned count = 0;
  int bytes = 0;       ///< That are now expected; negative for those that have come.
  bool drops = false;  ///< Later phases expect `count` fewer.
};

/// Returns the barrier as it was.
PhasedBarrier apply_arrival(PhasedBarrier* barrier, Arrival arrival, Site site) noexcept;

/// Whether the phase of this parity has ended. If not, the others of the block first get their turn.
bool await_phase(const PhasedBarrier* barrier, unsigned parity, Site site) noexcept
    ISOGRID_CC_PRIMITIVE(await_phase);

/// Tells the checker that the present phase stands for the caller's copy to this place, or with null for all
/// its copies that are in flight.
void tie_copies(const void* barrier, const void* destination) noexcept;

inline void start_barrier(void* barrier, unsigned count) {
  *static_cast<std::uint64_t*>(barrier) =
      __builtin_bit_cast(std::uint64_t, (PhasedBarrier{count, count, 0, 0}));
}

/// Returns the token that a wait takes.
inline std::uint64_t arrive_at(void* barrier, Arrival arrival, Site site) {
  auto* const phased = static_cast<PhasedBarrier*>(barrier);
  announce(phased, AtomicAccess::update, Scope::device);
  return __builtin_bit_cast(std::uint64_t, apply_arrival(phased, arrival, site));
}

inline bool has_passed(const void* barrier, unsigned parity, Site site) {
  const auto* const phased = static_cast<const PhasedBarrier*>(barrier);
  announce(phased, AtomicAccess::read, Scope::device);
  return await_phase(phased, parity & 1, site);
}

inline PhasedBarrier state_in(std::uint64_t token) { return __builtin_bit_cast(PhasedBarrier, token); }

}  // namespace isogrid::cc

[[gnu::always_inline]] inline void __barrier_sync(unsigned /*name*/, ISOGRID_CC_SITE) { __syncthreads(site); }
inline void __barrier_sync_count(unsigned name, unsigned threads, ISOGRID_CC_SITE) {
  isogrid::cc::meet_at_named_barrier(name, threads, true, false, site);
}
