#pragma once

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// Gives shifts, divisions and conversions of floats the results that a GPU has where C++ defines none. It
/// must come before any optimization. With `check`, a division that has no result is reported.
void define_integer_results(Function& function, bool check);

/// A file that is parsed once has saturating conversions on the host's side too. This takes them back.
void restore_hosts_conversions(Function& function);

}  // namespace isogrid::cc::compiler
