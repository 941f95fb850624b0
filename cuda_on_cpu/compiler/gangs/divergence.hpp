#pragma once

#include "compiler/regions.hpp"

namespace isogrid::cc::compiler {

/// Where the lanes of a gang are apart, given the branches at which they may go different ways.
class Divergence {
 public:
  explicit Divergence(const Regions& regions);

  /// Returns whether that is news.
  bool add_branch(BasicBlock& block);

  bool parts_lanes(const BasicBlock* block) const { return branches_.contains(block); }

  /// Lanes may come here together by different edges, or from different turns of a loop.
  bool is_join(const BasicBlock* block) const { return joins_.contains(block) || doomed_.contains(block); }

  /// Lanes may leave it at different turns.
  bool is_divergent(const Loop* loop) const { return loops_.contains(loop); }

  /// From here on, a thread does nothing but return.
  bool is_quiet(const BasicBlock* block) const { return quiet_.contains(block); }

  /// The blocks at which other lanes, with work still to do, may be waiting while this one runs.
  ArrayRef<BasicBlock*> parked_during(const BasicBlock* block) const;

 private:
  class Walk;

  const Regions& regions_;
  SmallPtrSet<const BasicBlock*, 16> branches_, joins_, quiet_;
  SmallPtrSet<const BasicBlock*, 16> doomed_;  ///< From here on, the kernel can only fail.
  SmallPtrSet<const Loop*, 4> loops_;
  DenseMap<const BasicBlock*, SmallSetVector<BasicBlock*, 2>> parked_;
};

}  // namespace isogrid::cc::compiler
