#pragma once

// Fibers run one after another, so nothing tells which lanes of a warp a GPU would run together. Where code
// depends on that, each thread keeps its *path*, and waits at a *step* until no lane of its warp is behind it
// (engine/convergence.hpp). The lanes of a vector are in step anyway.

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Puts a step before each volatile access that may be to shared memory. With `every_access`, it puts one
/// before each access that is not to the thread's own variables.
void add_steps(Function& function, bool every_access);

/// Has each thread keep its path, in all functions that can come to a step or ask which lanes are active.
void keep_paths(Module& module);

}  // namespace isogrid::cc::compiler
