#pragma once

#include <vector>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// The order in which a warp goes through the blocks of a function: where its lanes have parted, those that
/// are furthest behind run first. Fibers and vectors both follow it.
///
/// Every edge leads forward, but those that close a loop. A block is followed by its *region*, the blocks
/// that it dominates; and a loop is unbroken, so the blocks that it leads to come after all of its own.
class Regions {
 public:
  explicit Regions(Function& function);

  const std::vector<BasicBlock*>& order() const { return order_; }
  unsigned number(const BasicBlock* block) const { return nodes_.at(block).number; }
  bool is_reachable(const BasicBlock* block) const { return nodes_.contains(block); }

  /// The block whose region holds this one directly; null for the entry.
  BasicBlock* parent(const BasicBlock* block) const { return nodes_.at(block).parent; }
  /// The blocks directly in this one's region, and in its loop.
  ArrayRef<BasicBlock*> inner(const BasicBlock* block) const { return nodes_.at(block).inner; }
  /// For the header of a loop: those that follow the loop.
  ArrayRef<BasicBlock*> after(const BasicBlock* block) const { return nodes_.at(block).after; }

  const LoopInfo& loops() const { return loops_; }
  bool closes_loop(const BasicBlock* from, const BasicBlock* to) const { return number(to) <= number(from); }

 private:
  struct Node {
    unsigned number = 0;
    BasicBlock* parent = nullptr;
    SmallVector<BasicBlock*, 2> inner, after;
  };

  DominatorTree dominators_;
  LoopInfo loops_;
  DenseMap<const BasicBlock*, Node> nodes_;
  std::vector<BasicBlock*> order_;
};

}  // namespace isogrid::cc::compiler
