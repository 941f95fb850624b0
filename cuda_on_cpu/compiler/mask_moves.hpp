#pragma once

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Writes each cast of an integer to AVX-512 flags as the instruction that it stands for, which hides the
/// cast from the back end. Optimizers cannot see through the result, so this comes after them.
void spell_out_mask_moves(Function& function);

}  // namespace isogrid::cc::compiler
