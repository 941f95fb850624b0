#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/thread.hpp"

namespace isogrid::detail {

/// The kernel of a pattern that gets the last steps of a chain, fused: `pattern(thread, fusion)`.
template <class Pattern, class Fusion>
struct OverValues {
  static constexpr bool starts_early = true;
  static constexpr int max_threads = Pattern::max_threads;

  Pattern pattern;
  Fusion fusion;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const { pattern(t, fusion); }
};

}  // namespace isogrid::detail
