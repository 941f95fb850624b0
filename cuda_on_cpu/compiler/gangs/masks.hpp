#pragma once

#include "compiler/gangs/shapes.hpp"

namespace isogrid::cc::compiler {

/// Which blocks always run with the same lanes as an earlier one, so that they need no mask of their own.
class Masks {
 public:
  explicit Masks(const Shapes& shapes);

  /// The block whose mask this one runs with; perhaps itself.
  const BasicBlock* owner(const BasicBlock* block) const { return owners_.lookup(block); }

  /// Whether all the lanes that enter the region around the block come to it, so that it needs no test.
  bool always_runs(const BasicBlock* block) const { return unconditional_.contains(block); }

 private:
  bool takes_all_lanes(const BasicBlock& block) const;
  const BasicBlock* find_owner(const BasicBlock& block) const;
  const BasicBlock* owner_of_edge(const BasicBlock* from) const;

  const Regions& regions_;
  const Divergence& divergence_;
  DenseMap<const BasicBlock*, const BasicBlock*> owners_;
  SmallPtrSet<const BasicBlock*, 16> unconditional_;
  SmallPtrSet<const Loop*, 4> shrinking_;  ///< Some lanes may leave while others go on.
};

}  // namespace isogrid::cc::compiler
