#include "compiler/gangs/masks.hpp"

#include <llvm/IR/CFG.h>

namespace isogrid::cc::compiler {

Masks::Masks(const Shapes& shapes) : regions_(shapes.regions()), divergence_(shapes.divergence()) {
  for (const BasicBlock* block : regions_.order())
    if (takes_all_lanes(*block)) unconditional_.insert(block);
  // Each loop is taken to keep its lanes until that is seen to be wrong.
  for (std::size_t known = ~std::size_t{0}; std::exchange(known, shrinking_.size()) != shrinking_.size();) {
    for (const BasicBlock* block : regions_.order()) owners_[block] = find_owner(*block);
    for (const Loop* loop : regions_.loops().getLoopsInPreorder())
      if (owner_of_edge(loop->getLoopLatch()) != owner(loop->getHeader())) shrinking_.insert(loop);
  }
}

bool Masks::takes_all_lanes(const BasicBlock& block) const {
  const BasicBlock* const parent = regions_.parent(&block);
  if (parent == nullptr) return true;
  for (unsigned at = regions_.number(parent); at < regions_.number(&block); ++at) {
    const BasicBlock* const earlier = regions_.order()[at];
    const auto passes_by = [&](const BasicBlock* next) {
      return regions_.closes_loop(earlier, next) ? regions_.loops()[next]->contains(&block)
                                                 : regions_.number(next) > regions_.number(&block);
    };
    if (isa<ReturnInst>(earlier->getTerminator()) || any_of(successors(earlier), passes_by)) return false;
  }
  return true;
}

/// Null if the lanes part there.
const BasicBlock* Masks::owner_of_edge(const BasicBlock* from) const {
  return divergence_.parts_lanes(from) ? nullptr : owner(from);
}

const BasicBlock* Masks::find_owner(const BasicBlock& block) const {
  const BasicBlock* const parent = regions_.parent(&block);
  const LoopInfo& loops = regions_.loops();
  if (parent == nullptr || (loops.isLoopHeader(&block) && shrinking_.contains(loops[&block]))) return &block;
  if (always_runs(&block))
    return owner(is_contained(regions_.after(parent), &block) ? loops[parent]->getLoopPreheader() : parent);

  const BasicBlock* const common = owner_of_edge(*pred_begin(&block));
  const auto agrees = [&](const BasicBlock* from) { return owner_of_edge(from) == common; };
  if (common == nullptr || !all_of(predecessors(&block), agrees)) return &block;
  // The mask of a block in a loop holds for one turn only.
  return loops[common] == nullptr || loops[common]->contains(&block) ? common : &block;
}

}  // namespace isogrid::cc::compiler
