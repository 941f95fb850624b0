#include "compiler/waits.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/call_graph.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

using namespace PatternMatch;

/// The headers' atomics and the clock poll by themselves.
bool polls_itself(const Instruction& instruction) {
  return has_mark(callee_of(instruction), mark::atomic) || primitive_of(instruction) == Primitive::clock;
}

bool reads_silently(const Instruction& instruction) {
  if (has_mark(instruction.getFunction(), mark::atomic)) return false;
  const bool is_read = isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction);
  return (is_read && (instruction.isVolatile() || instruction.isAtomic())) ||
         has_mark(callee_of(instruction), mark::elsewhere);
}

bool pauses(const Instruction& instruction) { return has_mark(callee_of(instruction), mark::pause); }

/// Unoptimized code keeps its values in variables. Null for any other memory.
const Value* variable_at(const Value* pointer) {
  return pointer->getType()->isPointerTy() ? dyn_cast<AllocaInst>(getUnderlyingObject(pointer, 0)) : nullptr;
}

const Value* without_casts(const Value* value) {
  while (isa<BitCastInst, FreezeInst, ZExtInst, SExtInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  return value;
}

/// A loop that only tries `atomicCAS` again with the value that it found, and ends once it has stored, waits
/// for nobody. To take a lock for one would hang the program, so only the plain forms count.
class Retry {
 public:
  Retry(const Loop& loop, const DominatorTree& dominators, const CallBase& swap)
      : loop_(loop), dominators_(dominators), swap_(swap), expected_(without_casts(swap.getArgOperand(2))) {}

  bool is_all_that_the_loop_does() const {
    SmallVector<BasicBlock*> exiting;
    loop_.getExitingBlocks(exiting);
    return loop_.getLoopLatch() != nullptr && expects_what_it_last_saw() &&
           any_of(exiting, [&](const BasicBlock* block) { return ends_once_stored(*block); });
  }

 private:
  bool expects_what_it_last_saw() const {
    const Value* value = expected_;
    if (const auto* const carried = dyn_cast<PHINode>(value);
        carried != nullptr && carried->getParent() == loop_.getHeader())
      value = without_casts(carried->getIncomingValueForBlock(loop_.getLoopLatch()));
    const auto* const load = dyn_cast<LoadInst>(value);
    return value == &swap_ ||
           (load != nullptr && loop_.contains(load) && load->getPointerOperand() == swap_.getArgOperand(0));
  }

  bool ends_once_stored(const BasicBlock& block) const {
    const auto* const branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch == nullptr || !dominators_.dominates(&block, loop_.getLoopLatch())) return false;
    return is_decided_by_storing(branch->getCondition(), !loop_.contains(branch->getSuccessor(0)));
  }

  /// Whether the condition has this outcome whenever the swap has stored.
  // NOLINTNEXTLINE(misc-no-recursion): conditions nest
  bool is_decided_by_storing(const Value* condition, bool outcome) const {
    const Value *one = nullptr, *other = nullptr;
    if (match(condition, m_Not(m_Value(one)))) return is_decided_by_storing(one, !outcome);
    if (outcome ? match(condition, m_LogicalOr(m_Value(one), m_Value(other)))
                : match(condition, m_LogicalAnd(m_Value(one), m_Value(other))))
      return is_decided_by_storing(one, outcome) || is_decided_by_storing(other, outcome);
    const auto* const test = dyn_cast<ICmpInst>(condition);
    if (test == nullptr || test->getPredicate() != (outcome ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE))
      return false;
    const std::array sides{without_casts(test->getOperand(0)), without_casts(test->getOperand(1))};
    return is_contained(sides, &swap_) && is_contained(sides, expected_);
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
  const CallBase& swap_;
  const Value* expected_;
};

/// Follows what a loop's flags decide.
class Influence {
 public:
  Influence(const Loop& loop, const DominatorTree& dominators) : loop_(loop), dominators_(dominators) {
    for (const BasicBlock* block : loop.blocks()) append_range(body_, make_pointer_range(*block));
  }

  ArrayRef<const Instruction*> body() const { return body_; }

  bool reaches_exit(function_ref<bool(const Instruction&)> is_flag) {
    influenced_.clear();
    decides_path_ = false;
    for (std::size_t known = ~std::size_t{0};
         std::exchange(known, influenced_.size()) != influenced_.size();) {
      for (const Instruction* instruction : body_)
        if (is_flag(*instruction) || is_influenced(*instruction)) spread(*instruction);
    }
    SmallVector<BasicBlock*> exiting, latches;
    loop_.getExitingBlocks(exiting);
    loop_.getLoopLatches(latches);
    return any_of(exiting, [&](const BasicBlock* block) {
      const auto is_always_after = [&](const BasicBlock* latch) {
        return dominators_.dominates(block, latch);
      };
      return influenced_.contains(block->getTerminator()) ||
             (decides_path_ && !all_of(latches, is_always_after));
    });
  }

 private:
  bool is_influenced(const Instruction& instruction) const {
    const bool merges = isa<PHINode>(instruction) &&
                        (instruction.getParent() != loop_.getHeader() || loop_.getLoopLatch() == nullptr);
    if (decides_path_ && (merges || isa<StoreInst>(instruction))) return true;
    return any_of(instruction.operand_values(), [&](const Value* operand) {
      return influenced_.contains(operand) || influenced_.contains(variable_at(operand));
    });
  }

  void spread(const Instruction& instruction) {
    influenced_.insert(&instruction);
    decides_path_ = decides_path_ || isa<BranchInst, SwitchInst>(instruction);
    if (!instruction.mayWriteToMemory() || instruction.isLifetimeStartOrEnd()) return;
    for (const Value* operand : instruction.operand_values())
      if (const Value* const variable = variable_at(operand)) influenced_.insert(variable);
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
  SmallVector<const Instruction*> body_;
  SmallPtrSet<const Value*, 32> influenced_;
  bool decides_path_ = false;
};

class WaitFinder {
 public:
  explicit WaitFinder(Module& module)
      : polling_(functions_reaching(module, polls_itself)),
        reading_(functions_reaching(module, reads_silently)),
        pausing_(functions_reaching(module, pauses)) {}

  /// Returns whether the loop may wait.
  bool poll_in(const Loop& loop, const DominatorTree& dominators) const {
    Influence influence{loop, dominators};
    const ArrayRef<const Instruction*> body = influence.body();
    const auto is_retried = [&](const Instruction* call) {
      return has_mark(callee_of(*call), mark::swap) &&
             Retry{loop, dominators, *cast<CallBase>(call)}.is_all_that_the_loop_does();
    };
    if (any_of(body, is_retried)) return false;

    // A loop that sleeps, fences or changes nothing hopes that a plain read will see another thread's store.
    const bool hopes =
        any_of(body, [&](const Instruction* one) { return pauses(*one) || may_call(*one, pausing_); }) ||
        (loop.getHeader()->phis().empty() &&
         none_of(body, [](const Instruction* one) { return one->mayHaveSideEffects(); }));
    const auto is_silent_flag = [&](const Instruction& instruction) {
      const auto* const load = dyn_cast<LoadInst>(&instruction);
      return reads_silently(instruction) || may_call(instruction, reading_) ||
             (hopes && load != nullptr && variable_at(load->getPointerOperand()) == nullptr);
    };
    if (influence.reaches_exit(is_silent_flag)) {
      Builder builder{loop.getHeader(), loop.getHeader()->getFirstInsertionPt()};
      call_library(builder, "isogrid_poll", {});
      return true;
    }
    return influence.reaches_exit([&](const Instruction& instruction) {
      return polls_itself(instruction) || may_call(instruction, polling_);
    });
  }

 private:
  Functions polling_, reading_, pausing_;
};

}  // namespace

Functions poll_in_waiting_loops(Module& module) {
  const WaitFinder finder{module};
  SmallPtrSet<const Function*, 8> waiting;
  for (Function& function : module) {
    if (function.isDeclaration() || has_mark(&function, mark::atomic)) continue;
    const DominatorTree dominators{function};
    const LoopInfo loops{dominators};
    for (const Loop* loop : loops.getLoopsInPreorder())
      if (finder.poll_in(*loop, dominators)) waiting.insert(&function);
  }
  Functions found = functions_reaching(module, [&](const Instruction& instruction) {
    return waiting.contains(instruction.getFunction()) || has_mark(callee_of(instruction), mark::elsewhere);
  });
  // LLVM may have found that they touch no memory, or only read it, before they polled.
  for (Function* function : found) {
    function->removeFnAttr(Attribute::Memory);
    function->removeFnAttr(Attribute::WillReturn);
  }
  return found;
}

}  // namespace isogrid::cc::compiler
