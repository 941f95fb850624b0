#pragma once

#include <string>

#include "isogrid/chain/bound_chain.hpp"

namespace isogrid {

/// The plans that `transform` would run, as a table to print. It has a line for each step that is left after
/// the rewrites: its number, as in a compile error, what it gives, and how that gets to the next step.
template <class Steps, int Length>
[[nodiscard]] std::string describe(const detail::Chain<Steps, Length>& chain) {
  return detail::describe_plans(detail::nodes_of(detail::rewritten(chain.steps())));
}

inline std::string describe(detail::BrokenChain) { return {}; }

}  // namespace isogrid
