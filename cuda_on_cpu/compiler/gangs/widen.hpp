#pragma once

#include "compiler/gangs/shapes.hpp"
#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

/// Makes a function with the parameters of a gang function that runs all its lanes at once, as vectors.
///
/// It goes through the blocks in the order of `Regions`, each with the mask of the lanes that have come to
/// it, and skips a block's whole region if there are none. A loop goes round until no lane is left in it.
Function* widen(Function& gang, const Shapes& shapes, Simd simd);

}  // namespace isogrid::cc::compiler
