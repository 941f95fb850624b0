#pragma once

#include "compiler/gangs/values.hpp"

namespace isogrid::cc::compiler {

/// Does a texture fetch for the lanes of the mask, which is not empty, with one call of the runtime for each
/// texture that they name.
Leaves widen_fetch(const Values& values, CallBase& call, Value* mask);

}  // namespace isogrid::cc::compiler
