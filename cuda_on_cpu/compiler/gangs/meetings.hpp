#pragma once

#include "compiler/gangs/values.hpp"

namespace isogrid::cc::compiler {

/// Does a warp call among the lanes of the mask, which is not empty. A barrier stays a call, for
/// `make_block_function`; a voting one then takes the number of lanes that say yes.
void widen_meeting(Values& values, CallBase& call, Value* mask);

}  // namespace isogrid::cc::compiler
