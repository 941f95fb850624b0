#include "compiler/gangs/widen.hpp"

#include <llvm/IR/CFG.h>

#include "compiler/gangs/masks.hpp"
#include "compiler/gangs/operations.hpp"
#include "compiler/gangs/prefetch.hpp"
#include "compiler/optimize.hpp"

namespace isogrid::cc::compiler {
namespace {

/// The lanes that go along an edge, and whether there are any.
struct Traffic {
  Value* mask;
  Value* is_taken;
};

/// Edges and phis talk through variables, which LLVM then puts into registers. The *pending* variable of a
/// block gathers the lanes that will run it; if the block has another's mask, it only tells whether to run.
class Widener {
 public:
  Widener(Function& gang, const Shapes& shapes, Function& result, Simd simd)
      : shapes_(shapes),
        regions_(shapes.regions()),
        masks_(shapes),
        lanes_(result, shapes.lanes(), simd),
        values_(gang, shapes, lanes_) {}

  void run(BasicBlock& entry) {
    working_masks_[&entry] =
        lanes_.CreateTrunc(parameter(lanes_.function(), Parameter::mask), lanes_.mask_type());
    run_region(entry);
    lanes_.CreateRetVoid();
  }

 private:
  struct PhiVariables {
    AllocaInst* base = nullptr;
    SmallVector<AllocaInst*, 1> leaves;
  };

  bool is_dropped(const BasicBlock* block) const { return shapes_.divergence().is_quiet(block); }
  bool owns_mask(const BasicBlock* block) const { return masks_.owner(block) == block; }
  Value* mask_of(const BasicBlock* block) const { return working_masks_.lookup(masks_.owner(block)); }
  Value* load(AllocaInst* variable) { return lanes_.CreateLoad(variable->getAllocatedType(), variable); }
  Constant* no_lanes() { return ConstantInt::get(lanes_.mask_type(), 0); }

  AllocaInst* fresh_variable(Type* type) {
    AllocaInst* const variable = lanes_.new_variable(type);
    lanes_.CreateStore(UndefValue::get(type), variable);  // So that no older value is kept alive.
    return variable;
  }

  /// Comes before all edges into the blocks.
  void expect(ArrayRef<BasicBlock*> blocks) {
    for (BasicBlock* block : blocks) {
      pending_[block] = lanes_.new_variable(lanes_.mask_type());
      lanes_.CreateStore(no_lanes(), pending_[block]);
      for (const PHINode& phi : block->phis()) {
        PhiVariables& variables = phis_[&phi];
        if (shapes_.of(&phi).has_base()) variables.base = fresh_variable(phi.getType());
        if (!shapes_.of(&phi).needs_vector()) continue;
        for (Type* type : leaf_types(phi.getType()))
          variables.leaves.push_back(fresh_variable(lanes_.wide(type)));
      }
    }
  }

  // NOLINTBEGIN(misc-no-recursion): regions nest
  void run_all(ArrayRef<BasicBlock*> blocks) {
    for (BasicBlock* block : blocks) {
      if (is_dropped(block)) continue;
      if (regions_.loops().isLoopHeader(block)) {
        run_loop(*block);
        continue;
      }
      Value* const pending = working_masks_[block] = load(pending_[block]);
      const auto run = [&]() -> Value* { return run_region(*block), nullptr; };
      masks_.always_runs(block) ? run()
                                : lanes_.choose(lanes_.CreateIsNotNull(pending), run, [] { return nullptr; });
    }
  }

  /// The preheader has just run, so the loop has lanes.
  void run_loop(BasicBlock& header) {
    expect(regions_.after(&header));
    BasicBlock *const top = lanes_.new_block(), *const end = lanes_.new_block();
    lanes_.CreateBr(top);
    lanes_.SetInsertPoint(top);
    working_masks_[&header] = load(pending_[&header]);
    lanes_.CreateStore(no_lanes(), pending_[&header]);
    run_region(header);
    lanes_.CreateCondBr(lanes_.CreateIsNotNull(load(pending_[&header])), top, end);
    lanes_.SetInsertPoint(end);
    run_all(regions_.after(&header));
  }

  void run_region(BasicBlock& block) {
    Value* const mask = mask_of(&block);
    for (Instruction& instruction : drop_end(block)) {
      prefetcher_.add_for(instruction);
      if (auto* const phi = dyn_cast<PHINode>(&instruction))
        read(*phi);
      else
        widen_instruction(values_, instruction, mask);
    }
    expect(regions_.inner(&block));
    if (auto* const branch = dyn_cast<BranchInst>(block.getTerminator())) leave(*branch, mask);
    run_all(regions_.inner(&block));
  }
  // NOLINTEND(misc-no-recursion)

  void read(const PHINode& phi) {
    const PhiVariables& variables = phis_[&phi];
    if (variables.base != nullptr) values_.set_base(&phi, load(variables.base));
    values_.set_leaves(&phi,
                       Leaves{map_range(variables.leaves, [&](AllocaInst* leaf) { return load(leaf); })});
  }

  void leave(BranchInst& branch, Value* mask) {
    BasicBlock& from = *branch.getParent();
    if (branch.isUnconditional()) {
      send(from, *branch.getSuccessor(0), {mask, lanes_.getTrue()});
      return;
    }
    const bool parts = shapes_.divergence().parts_lanes(&from);
    Value* condition =
        parts ? lanes_.mask_of(values_.vector(branch.getCondition())) : values_.base(branch.getCondition());
    for (BasicBlock* to : successors(&from)) {
      Value* const going =
          parts ? lanes_.CreateAnd(mask, condition) : lanes_.CreateSelect(condition, mask, no_lanes());
      send(from, *to, {going, parts ? lanes_.CreateIsNotNull(going) : condition});
      condition = lanes_.CreateNot(condition);
    }
  }

  void send(BasicBlock& from, BasicBlock& to, Traffic traffic) {
    if (is_dropped(&to)) return;
    Value* const added =
        owns_mask(&to) ? traffic.mask : lanes_.CreateZExt(traffic.is_taken, lanes_.mask_type());
    lanes_.CreateStore(lanes_.CreateOr(load(pending_[&to]), added), pending_[&to]);

    const bool is_join = shapes_.divergence().is_join(&to), overwrites = may_overwrite(from, to);
    const auto write = [&](Value* value, AllocaInst* variable) {
      if (!overwrites)
        value = is_join ? lanes_.blend(traffic.mask, value, load(variable))
                        : lanes_.CreateSelect(traffic.is_taken, value, load(variable));
      lanes_.CreateStore(value, variable);
    };
    for (const PHINode& phi : to.phis()) {
      Value* const incoming = phi.getIncomingValueForBlock(&from);
      if (isa<UndefValue>(incoming)) continue;
      const PhiVariables& variables = phis_[&phi];
      if (variables.base != nullptr) write(values_.base(incoming), variables.base);
      if (variables.leaves.empty()) continue;
      const Leaves leaves = values_.leaves(incoming);
      for (const auto [leaf, variable] : zip(leaves, variables.leaves)) write(leaf, variable);
    }
  }

  /// Whether no lane that is not on this edge can have left a value in the phis' variables that it still
  /// needs.
  bool may_overwrite(const BasicBlock& from, const BasicBlock& to) const {
    if (regions_.loops().isLoopHeader(&to)) return true;
    const Loop* const loop = regions_.loops()[&from];
    if (loop != nullptr && !loop->contains(&to) && shapes_.divergence().is_join(&to)) return false;
    return none_of(predecessors(&to),
                   [&](const BasicBlock* other) { return regions_.number(other) < regions_.number(&from); });
  }

  const Shapes& shapes_;
  const Regions& regions_;
  Masks masks_;
  Lanes lanes_;
  Values values_;
  Prefetcher prefetcher_{values_};
  DenseMap<const BasicBlock*, AllocaInst*> pending_;
  DenseMap<const BasicBlock*, Value*> working_masks_;
  DenseMap<const PHINode*, PhiVariables> phis_;
};

}  // namespace

Function* widen(Function& gang, const Shapes& shapes, Simd simd) {
  Function* const result = declare_gang_function(*gang.getParent());
  Widener{gang, shapes, *result, simd}.run(gang.getEntryBlock());
  run_passes(*result, "mem2reg,instsimplify,adce");
  return result;
}

}  // namespace isogrid::cc::compiler
