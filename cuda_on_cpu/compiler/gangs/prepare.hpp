#pragma once

#include "compiler/gangs/gang.hpp"

namespace isogrid::cc::compiler {

struct GangShape {
  unsigned lanes;
  bool is_warp;   ///< Its first thread's rank is then a multiple of 32.
  bool is_whole;  ///< `blockDim.x` is a multiple of 32.
};

/// Whether the kernel's own body reads `threadIdx.y` or `threadIdx.z`.
bool has_rows(Function& entry);

/// Makes a kernel's gang function, and optimizes it as code of one thread.
Function* make_gang_function(Function& entry, GangShape shape);

/// A second function with the same body.
Function* copy_of(Function& gang);

}  // namespace isogrid::cc::compiler
