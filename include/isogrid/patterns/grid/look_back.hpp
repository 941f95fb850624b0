#pragma once

#include "isogrid/core/bits.hpp"
#include "isogrid/kernel/atomic.hpp"
#include "isogrid/kernel/thread.hpp"
#include "isogrid/memory/wide_access.hpp"

// Running sums across the threads of a warp and across the blocks of one launch. The latter is the decoupled
// look-back of Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back" (2016).
namespace isogrid::detail {

/// Integers wrap around, which keeps their sums associative.
template <class T>
ISOGRID_HD ISOGRID_INLINE T scan_sum(const T& a, const T& b) {
  using Channel = ChannelOf<T>;
  return make_pixel<T>([&](int c) {
    if constexpr (std::floating_point<Channel>)
      return unfused_sum(channel(a, c), channel(b, c));
    else
      return static_cast<Channel>(static_cast<AtomicBits<Channel>>(channel(a, c)) +
                                  static_cast<AtomicBits<Channel>>(channel(b, c)));
  });
}

/// The sum of the lanes up to and including the caller, in Kogge and Stone's order.
template <class T>
ISOGRID_HD ISOGRID_INLINE T sum_through_lane(const Warp& warp, T value) {
  ISOGRID_UNROLL
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const T earlier = warp.shuffle_up(value, distance);
    if (warp.lane() >= distance) value = scan_sum(earlier, value);
  }
  return value;
}

/// A number for the block, in the order in which blocks start, so that none waits for a block that has no
/// place to run. `next` starts at zero.
ISOGRID_HD ISOGRID_INLINE Index take_ticket(const Thread& t, std::uint64_t& next, Index& shared) {
  if (t.thread_idx().x == 0) shared = static_cast<Index>(atomic_add(next, 1));
  t.block().sync();
  return shared;
}

/// What the tiles of a scan tell each other. Its memory starts as zeros.
template <class T>
class LookBack {
  static constexpr int words = sizeof(T) / 4;

 public:
  static constexpr Index bytes_for_tile = words * sizeof(std::uint64_t);

  /// From the scan's first tile on.
  ISOGRID_HD explicit LookBack(std::uint64_t* states) : states_{states} {}

  /// One whole warp of each tile calls this. It gives the totals of the tiles before, added in their order.
  ISOGRID_HD ISOGRID_INLINE T sum_before(const Warp& warp, Index tile, const T& total) const {
    if (warp.lane() == 0) publish(tile, {total, Status::aggregate});
    T before{};
    Index nearest = tile - 1;
    State state{};
    for (;; nearest -= warp_size) {
      state = wait_for(nearest - warp.lane());
      const std::uint32_t inclusive = warp.ballot(state.status == Status::inclusive);
      if constexpr (std::integral<ChannelOf<T>>) {
        const bool counts = inclusive == 0 || warp.lane() <= lowest_bit(inclusive);
        before =
            scan_sum(before, warp.shuffle(sum_through_lane(warp, counts ? state.sum : T{}), warp_size - 1));
      }
      if (inclusive != 0) break;
    }
    // Floats go forwards again, so that their bits do not depend on how far back the warp had to look.
    while (std::floating_point<ChannelOf<T>>) {
      for (int lane = warp_size - 1; lane >= 0; --lane) {
        const State next = warp.shuffle(state, lane);
        before = next.status == Status::inclusive ? next.sum : scan_sum(before, next.sum);
      }
      nearest += warp_size;
      if (nearest >= tile) break;
      state = wait_for(nearest - warp.lane());
    }
    if (warp.lane() == 0) publish(tile, {scan_sum(before, total), Status::inclusive});
    return before;
  }

 private:
  enum class Status : std::uint32_t { unknown, aggregate, inclusive };

  struct State {
    T sum;
    Status status;
  };

  /// Each word of the sum goes with its own copy of the status, which spares a fence.
  ISOGRID_HD ISOGRID_INLINE void publish(Index tile, const State& state) const {
    const auto parts = bit_cast<Run<std::uint32_t, words>>(state.sum);
    unrolled<words>([&](int i) {
      atomic_store(states_[tile * words + i], static_cast<std::uint64_t>(state.status) << 32 | parts[i]);
    });
  }

  ISOGRID_HD ISOGRID_INLINE State wait_for(Index tile) const {
    if (tile < 0) return {{}, Status::inclusive};
    for (;;) {
      const auto found = make_run<words>([&](int i) { return atomic_load(states_[tile * words + i]); });
      bool is_whole = found[0] >> 32 != 0;
      unrolled<words>([&](int i) { is_whole = is_whole && found[i] >> 32 == found[0] >> 32; });
      if (is_whole)
        return {bit_cast<T>(make_run<words>([&](int i) { return static_cast<std::uint32_t>(found[i]); })),
                static_cast<Status>(found[0] >> 32)};
    }
  }

  std::uint64_t* states_;
};

}  // namespace isogrid::detail
