#pragma once

#include "compiler/gangs/values.hpp"

namespace isogrid::cc::compiler {

/// Whether the instruction has no form for vectors, so that a loop does it for one lane after another.
bool is_done_lane_by_lane(const Instruction& instruction);

/// Does any instruction but a phi or a branch, for the lanes of the mask, which is not empty.
void widen_instruction(Values& values, Instruction& instruction, Value* mask);

}  // namespace isogrid::cc::compiler
