#pragma once

#include "compiler/gangs/gang.hpp"
#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

struct Gangs {
  unsigned threads;  ///< How many the gang function runs at once: `lanes`, or 1 if it is not widened.
  unsigned lanes;    ///< What it was prepared for.
  Simd simd;
};

/// Makes `DeviceCode::run_block` of a gang function, which is used up.
///
/// It runs the block in *rounds*. In each, every gang goes on from where it stopped to its next barrier, and
/// leaves in its frame what it will need after that.
Function* make_block_function(Function& gang, Gangs gangs, Frame& frame);

}  // namespace isogrid::cc::compiler
