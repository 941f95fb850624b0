#include "compiler/regions.hpp"

#include <llvm/IR/CFG.h>

namespace isogrid::cc::compiler {
namespace {

/// A reverse postorder that keeps to the source's order: the first way out of a branch comes first.
SmallVector<BasicBlock*> sorted_blocks(Function& function) {
  SmallVector<BasicBlock*> finished;
  SmallPtrSet<BasicBlock*, 32> seen;
  SmallVector<std::pair<BasicBlock*, unsigned>> path;
  const auto enter = [&](BasicBlock* block) {
    if (seen.insert(block).second) path.emplace_back(block, succ_size(block));
  };
  for (enter(&function.getEntryBlock()); !path.empty();) {
    if (auto& [block, ways_left] = path.back(); ways_left > 0)
      enter(block->getTerminator()->getSuccessor(--ways_left));
    else
      finished.push_back(path.pop_back_val().first);
  }
  return to_vector(reverse(finished));
}

}  // namespace

Regions::Regions(Function& function) : dominators_(function), loops_(dominators_) {
  nodes_[&function.getEntryBlock()] = {};
  const SmallVector<BasicBlock*> sorted = sorted_blocks(function);
  for (BasicBlock* block : drop_begin(sorted)) {
    BasicBlock* parent = dominators_[block]->getIDom()->getBlock();
    bool follows_loop = false;
    for (const Loop* loop = loops_[parent]; loop != nullptr && !loop->contains(block);
         loop = loop->getParentLoop()) {
      parent = loop->getHeader();
      follows_loop = true;
    }
    nodes_[block].parent = parent;
    (follows_loop ? nodes_[parent].after : nodes_[parent].inner).push_back(block);
  }

  for (SmallVector<BasicBlock*> pending{&function.getEntryBlock()}; !pending.empty();) {
    order_.push_back(pending.pop_back_val());
    Node& node = nodes_[order_.back()];
    node.number = order_.size() - 1;
    append_range(pending, reverse(node.after));
    append_range(pending, reverse(node.inner));
  }
}

}  // namespace isogrid::cc::compiler
