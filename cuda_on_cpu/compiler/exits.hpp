#pragma once

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Makes PTX's `exit` a return from the kernel. In a function that is not inlined it raises a flag and
/// returns, as does each caller that then finds the flag raised. No destructor runs.
void lower_exits(Module& device);

}  // namespace isogrid::cc::compiler
