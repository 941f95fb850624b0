#pragma once

#include "compiler/gangs/values.hpp"

namespace isogrid::cc::compiler {

/// Fetches the global memory that an access will need soon. Outside loops, that is what follows it, for the
/// next gangs and blocks. In a grid-stride loop, it is that of a later turn, which lies where no processor
/// foresees.
class Prefetcher {
 public:
  explicit Prefetcher(const Values& values);

  /// Call it just before the instruction is widened.
  void add_for(Instruction& instruction);

 private:
  const Values& values_;
  SmallPtrSet<const Loop*, 2> grid_stride_loops_;
};

}  // namespace isogrid::cc::compiler
