#pragma once

#include "compiler/gangs/gang.hpp"

namespace isogrid::cc::compiler {

/// Moves the variables that are still in memory, such as arrays, into the frame of a gang of this many lanes.
/// Where all elements are accessed at one size, those of the lanes are interleaved, so that the same index in
/// each lane is one vector.
Frame move_variables_to_frame(Function& gang, unsigned lanes);

}  // namespace isogrid::cc::compiler
