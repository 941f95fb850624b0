#pragma once

#include "isogrid/executors/instruction_set.hpp"

namespace isogrid::detail {

/// The one that ISOGRID_INSTRUCTION_SET names, or else the widest that this processor runs.
InstructionSet default_instruction_set();

}  // namespace isogrid::detail
