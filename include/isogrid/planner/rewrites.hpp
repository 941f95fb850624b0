#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "isogrid/planner/declaration.hpp"

// The planner's first passes. They need the declarations alone, so a chain whose types are known runs them
// while it is compiled. None changes a bit of the result.
namespace isogrid::detail {

using Declarations = std::span<const Declaration>;

/// A separable filter counts as two.
inline constexpr int max_steps = 100;

/// The steps that are left of a chain, in their new order.
struct Rewriting {
  struct Entry {
    int step = 0;  ///< Its place before.
    bool on_square = false;
  };

  std::array<Entry, max_steps> entries{};
  int count = 0;
};

/// A tap is written by a launch of its own.
constexpr Rewriting drop_taps(Declarations steps) {
  Rewriting kept;
  for (int i = 0; i < std::ssize(steps); ++i)
    if (steps[i].traits.role != Role::tap) kept.entries[kept.count++] = {i};
  return kept;
}

/// A swap of channels goes behind a bilinear resize or a warp, which can then read packed pixels where they
/// lie. It joins the operations there at no cost.
constexpr void move_swaps_past_geometry(Declarations steps, Rewriting& chain) {
  const auto traits_at = [&](int i) { return steps[chain.entries[i].step].traits; };
  for (int swap = chain.count - 1; swap > 0; --swap) {
    if (traits_at(swap).channels != ChannelUse::permuted) continue;
    for (int next = swap + 1; next < chain.count && traits_at(next).channels == ChannelUse::alike; ++next) {
      const StepTraits passed = traits_at(next);
      if (passed.footprint == Footprint::gather || passed.role == Role::bilinear)
        std::rotate(&chain.entries[swap], &chain.entries[swap + 1], &chain.entries[next] + 1);
      if (passed.footprint != Footprint::address) break;
    }
  }
}

/// A threshold on a root is put on its square, which gives the same mask and spares the root.
constexpr void threshold_squares(Declarations steps, Rewriting& chain) {
  for (int i = 1; i < chain.count; ++i) {
    Rewriting::Entry &root = chain.entries[i - 1], &threshold = chain.entries[i];
    if (steps[root.step].traits.role == Role::square_root &&
        steps[threshold.step].traits.role == Role::threshold)
      root.on_square = threshold.on_square = true;
  }
}

constexpr Rewriting rewrite(Declarations steps) {
  Rewriting chain = drop_taps(steps);
  move_swaps_past_geometry(steps, chain);
  threshold_squares(steps, chain);
  return chain;
}

/// Whether a point operation runs in the same CPU loop as the one before it, whose loop starts with `first`.
constexpr bool shares_loop(const StepTraits& first, const StepTraits& next) {
  if (next.role == Role::per_item || next.role == Role::tabulated) return false;
  // Whatever joins a table is called for every byte too, and for one channel at a time.
  return first.role != Role::tabulated || (next.built_in && next.channels <= ChannelUse::apart);
}

}  // namespace isogrid::detail
