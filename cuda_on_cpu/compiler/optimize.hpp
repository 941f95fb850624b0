#pragma once

// The runs of LLVM's own passes.

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Deletes the functions and variables that nothing needs.
void prune(Module& module);

/// Inlines only what asks for it, as clang does at -O0.
void inline_where_forced(Module& module);

/// Inlines into each kernel all that it calls, and puts its variables into registers. No access to other
/// memory is moved or merged, so the passes that follow still see those of the source.
void flatten(Module& module, ArrayRef<Function*> kernels);

/// Runs passes, named as for LLVM's `opt`.
void run_passes(Function& function, StringRef pipeline);

/// Whether a value of this type fits the lanes of vectors.
bool fits_lanes(Type* type);

}  // namespace isogrid::cc::compiler
