#include "compiler/gangs/divergence.hpp"

#include <llvm/IR/CFG.h>

#include <map>

namespace isogrid::cc::compiler {

/// Follows the lanes that part at one branch, in the order in which blocks run, until they are together
/// again. Each group of lanes is named by the block where it formed.
class Divergence::Walk {
 public:
  Walk(Divergence& result, BasicBlock& branch)
      : result_(result), regions_(result.regions_), branch_(branch), open_loop_(regions_.loops()[&branch]) {}

  void run() {
    for (BasicBlock* next : successors(&branch_)) send(&branch_, next, next);
    while (pending_.size() + going_round_.size() > 1 && !pending_.empty()) {
      const auto [number, group] = *pending_.begin();
      BasicBlock* const block = regions_.order()[number];
      if (open_loop_ != nullptr && !open_loop_->contains(block)) {
        close_loop();
        continue;
      }
      pending_.erase(number);
      for (const auto& [other_number, other] : pending_)
        if (other != group) result_.parked_[block].insert(regions_.order()[other_number]);
      for (BasicBlock* next : successors(block)) send(block, next, group);
    }
  }

 private:
  void send(BasicBlock* from, BasicBlock* to, BasicBlock* group) {
    if (result_.quiet_.contains(to) || result_.doomed_.contains(to)) return;
    if (regions_.closes_loop(from, to)) {
      if (const Loop* const loop = regions_.loops()[to]; loop->contains(&branch_)) going_round_[loop] = group;
      return;
    }
    const auto [entry, is_first] = pending_.try_emplace(regions_.number(to), group);
    if (is_first || entry->second == group) return;
    entry->second = to;
    result_.joins_.insert(to);
  }

  /// All that is pending has left the loop.
  void close_loop() {
    const Loop& loop = *std::exchange(open_loop_, open_loop_->getParentLoop());
    const auto staying = going_round_.extract(&loop);
    if (!staying || all_of(pending_, [&](const auto& entry) { return entry.second == staying.mapped(); }))
      return;
    result_.loops_.insert(&loop);
    for (const BasicBlock* block : loop.blocks())
      for (const auto& [number, group] : pending_) result_.parked_[block].insert(regions_.order()[number]);
    SmallVector<BasicBlock*> exits;
    loop.getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits) {
      result_.joins_.insert(exit);
      pending_.erase(regions_.number(exit));
      send(loop.getHeader(), exit, exit);
    }
  }

  Divergence& result_;
  const Regions& regions_;
  BasicBlock& branch_;
  const Loop* open_loop_;                           ///< The innermost around the branch that is not yet done.
  std::map<unsigned, BasicBlock*> pending_;         ///< By the number of the block where the group waits.
  std::map<const Loop*, BasicBlock*> going_round_;  ///< The group that starts the loop's next turn.
};

Divergence::Divergence(const Regions& regions) : regions_(regions) {
  for (BasicBlock* block : reverse(regions.order())) {
    const auto leads_only_to = [&](const auto& set) {
      return all_of(successors(block), [&](const BasicBlock* next) { return set.contains(next); });
    };
    if (leads_only_to(quiet_) &&
        none_of(*block, [](const Instruction& one) { return one.mayHaveSideEffects(); }))
      quiet_.insert(block);
    else if (leads_only_to(doomed_) && !isa<ReturnInst>(block->getTerminator()))
      doomed_.insert(block);
  }
}

bool Divergence::add_branch(BasicBlock& block) {
  if (!branches_.insert(&block).second) return false;
  Walk{*this, block}.run();
  return true;
}

ArrayRef<BasicBlock*> Divergence::parked_during(const BasicBlock* block) const {
  const auto found = parked_.find(block);
  return found != parked_.end() ? found->second.getArrayRef() : ArrayRef<BasicBlock*>{};
}

}  // namespace isogrid::cc::compiler
