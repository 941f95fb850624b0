#pragma once

// These decide the bits of floats before a kernel is copied for vectors, so that every mode has the same.

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Fuses each product that only a sum or a difference uses.
void fuse_multiply_adds(Function& function);

/// Takes out the headers' `unfused`, once it has had its effect.
void drop_fusion_fences(Function& function);

/// A GPU's 32-bit arithmetic makes only the NaN 0x7fffffff. Here any NaN becomes that where its bits can be
/// seen, which leaves the sums within a loop as they are.
void canonicalize_nans(Function& function);

}  // namespace isogrid::cc::compiler
