#pragma once

#include <cstdint>

#include "isogrid/memory/workspace.hpp"

namespace isogrid::detail {

/// Zeros in the executor's memory, which last until the lease's next launch has run.
std::uint64_t* zeroed_states(const Executor& exec, WorkspaceLease& workspace, Index bytes);

}  // namespace isogrid::detail
