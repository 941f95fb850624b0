#pragma once

#include "isogrid/executors/cpu.hpp"
#include "isogrid/planner/plan.hpp"

namespace isogrid::detail {

/// The pass that fills in the Statistics of that step.
void gather_statistics(const Cpu& exec, const Nodes& chain, std::size_t step);

}  // namespace isogrid::detail
