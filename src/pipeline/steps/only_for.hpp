#pragma once

#include "isogrid/steps/points/only_for.hpp"
#include "pipeline/resolved_step.hpp"

namespace isogrid::detail {

/// The same step for only some items. See Skippable.
Resolver skipping(Resolver step, const ItemFlags& flags);

}  // namespace isogrid::detail
