#pragma once

#include "compiler/gangs/shapes.hpp"
#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

/// Whether vectors are likely to be faster than a loop over threads.
bool vectors_pay(const Shapes& shapes, Simd simd);

}  // namespace isogrid::cc::compiler
