#pragma once

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Finds the loops that may wait for another thread, another kernel or the host: those whose end depends on a
/// *flag*, which is a volatile or atomic read or the clock. Each gets a call that lets other fibers run.
///
/// Returns the functions that can come to such a loop. A wrong yes costs only time.
Functions poll_in_waiting_loops(Module& module);

}  // namespace isogrid::cc::compiler
