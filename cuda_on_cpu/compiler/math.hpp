#pragma once

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Replaces the C library's exponentials, logarithms, `tanhf`, `sinf` and `cosf` of floats by arithmetic,
/// which vectors can do. It is done in doubles, so each result is within 0.51 of the last place. The
/// processor must have fused multiply-adds.
void expand_math(Function& function);

}  // namespace isogrid::cc::compiler
