#pragma once

#include "compiler/gangs/values.hpp"

namespace isogrid::cc::compiler {

/// In a grid-stride loop, each turn of a gang lands far from the last, where no processor foresees it. This
/// fetches what an access will need a few turns later.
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
