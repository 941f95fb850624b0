#pragma once

// What --check adds to a CUDA file. clang instruments the code of the host, as it does a plain C++ file.

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Tells the checker of each call, access and comparison of a device function, but for what can only concern
/// the thread's own variables. The hooks stay whatever an optimizer then does to the accesses, so with
/// `may_optimize` it may work on a function that was parsed at -O0.
void add_hooks(Function& function, bool may_optimize);

/// Puts unused bytes on both sides of each variable, so that an access that misses one does not hit the next.
void space_variables_out(Module& module);

}  // namespace isogrid::cc::compiler
