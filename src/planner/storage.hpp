#pragma once

#include "isogrid/planner/plan.hpp"

// What the plans for the CPU and for a grid have in common: how much the stored steps take.
namespace isogrid::detail {

/// Images that the CPU's last-level cache can hold are left there for whoever reads them next.
inline constexpr int cacheable_bytes = 16 << 20;

/// About how many values a step gives, in the whole batch.
double values_of(const Shape& shape);

/// Whether the host knows enough of the step's sizes to make room for them.
bool can_store(const Node& node);

/// As many items at a time as `limit` has room for, and at least one.
Plan fit_into(const Nodes& chain, std::size_t limit, bool in_parts);

}  // namespace isogrid::detail
