#include "compiler/gangs/block_loop.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include "compiler/gangs/lanes.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

class BlockLoop {
 public:
  BlockLoop(Function& gang, Gangs gangs, Frame& frame, Function& result)
      : gang_(gang), gangs_(gangs), frame_(frame), result_(result), code_(result, gangs.lanes, gangs.simd) {
    for (CallBase* call : all_of_kind<CallBase>(gang)) {
      if (is_barrier(primitive_of(*call)))
        barriers_.push_back(call);
      else if (may_read_thread_index(*call))
        may_read_index_ = true;
    }
  }

  void make() {
    begin_block();
    begin_gang();
    take_body();
    end_gang();
    hoist_invariants();
    if (!barriers_.empty()) keep_values_in_frame();
    frame_step_->setOperand(1, code_.getInt64(barriers_.empty() ? 0 : frame_.bytes()));
  }

 private:
  Value* get(AllocaInst* variable) { return code_.CreateLoad(variable->getAllocatedType(), variable); }
  void set(AllocaInst* variable, Value* value) { code_.CreateStore(value, variable); }
  void add_to(AllocaInst* variable, Value* value) { set(variable, code_.CreateAdd(get(variable), value)); }

  AllocaInst* variable(Value* first) {
    AllocaInst* const made = code_.new_variable(first->getType());
    set(made, first);
    return made;
  }

  BasicBlock* go_to_new_block() {
    BasicBlock* const block = code_.new_block();
    code_.CreateBr(block);
    code_.SetInsertPoint(block);
    return block;
  }

  void begin_block() {
    for (unsigned axis = 0; axis < sides_.size(); ++axis)
      sides_[axis] = code_.CreateLoad(code_.getInt32Ty(), built_in(code_, "blockDim", axis));
    is_first_round_ = variable(code_.getTrue());
    votes_ = variable(code_.getInt32(0));
    round_ = go_to_new_block();
    last_votes_ = get(votes_);
    set(votes_, code_.getInt32(0));
    has_waiters_ = variable(code_.getFalse());
    next_frame_ = variable(result_.getArg(1));
    row_rank_ = variable(code_.getInt32(0));
    for (const unsigned axis : {2U, 1U, 0U}) {
      indexes_[axis] = variable(code_.getInt32(0));
      axis_loops_[axis] = go_to_new_block();
    }
  }

  void begin_gang() {
    Value *const x = get(indexes_[0]), *const y = get(indexes_[1]), *const z = get(indexes_[2]);
    Value* const first = gangs_.threads == 1 ? code_.CreateAnd(x, -gangs_.lanes) : x;
    Value* const present = code_.CreateBinaryIntrinsic(Intrinsic::umin, code_.CreateSub(sides_[0], x),
                                                       code_.getInt32(warp_size));
    own_frame_ = get(next_frame_);
    const std::array<Value*, 8> parameters{
        result_.getArg(0),
        own_frame_,
        first,
        y,
        z,
        code_.CreateAdd(get(row_rank_), first),
        code_.CreateSub(x, first),
        code_.CreateLShr(code_.getInt32(UINT32_MAX), code_.CreateSub(code_.getInt32(warp_size), present))};
    for (const auto [argument, value] : zip(gang_.args(), parameters)) argument.replaceAllUsesWith(value);
    if (!may_read_index_) return;
    for (const auto [axis, index] : enumerate(std::array{x, y, z}))
      code_.CreateStore(index, built_in(code_, "threadIdx", axis));
  }

  Value* in_frame(Builder& builder, std::uint64_t offset) const {
    return builder.CreatePtrAdd(own_frame_, builder.getInt64(offset));
  }

  /// A gang's *state* is 0 at its start, n after the nth barrier, and past all those once it has returned.
  void take_body() {
    BasicBlock* const start = &gang_.getEntryBlock();
    const SmallVector<ReturnInst*> returns = all_of_kind<ReturnInst>(gang_);
    for (AllocaInst* array : all_of_kind<AllocaInst>(gang_))
      array->moveBefore(result_.getEntryBlock(), result_.getEntryBlock().begin());
    result_.splice(result_.end(), &gang_);
    next_gang_ = code_.new_block();

    Value* const state = barriers_.empty() ? nullptr : in_frame(code_, frame_.add(4, Align{4}));
    const auto stop = [&](Instruction* end, std::size_t number) {
      code_.SetInsertPoint(end);
      if (state != nullptr) code_.CreateStore(code_.getInt32(number), state);
      code_.CreateBr(next_gang_);
      end->eraseFromParent();
    };
    Value* const place = state == nullptr ? code_.getInt32(0)
                                          : code_.CreateSelect(get(is_first_round_), code_.getInt32(0),
                                                               code_.CreateLoad(code_.getInt32Ty(), state));
    SwitchInst* const resume = code_.CreateSwitch(place, next_gang_);
    resume->addCase(code_.getInt32(0), start);
    for (const auto [index, barrier] : enumerate(barriers_)) {
      BasicBlock* const before = barrier->getParent();
      resume->addCase(code_.getInt32(index + 1), before->splitBasicBlock(barrier));
      code_.SetInsertPoint(before->getTerminator());
      set(has_waiters_, code_.getTrue());
      if (primitive_of(*barrier) == Primitive::voting_barrier) {
        add_to(votes_, code_.CreateZExt(barrier->getArgOperand(0), code_.getInt32Ty()));
        // A copy, so that the count is kept in the frame if it is used after a later barrier.
        barrier->replaceAllUsesWith(Builder{barrier}.CreateFreeze(last_votes_));
      }
      barrier->eraseFromParent();
      stop(before->getTerminator(), index + 1);
    }
    for (ReturnInst* end : returns) stop(end, barriers_.size() + 1);
  }

  void end_gang() {
    code_.SetInsertPoint(next_gang_);
    frame_step_ = cast<Instruction>(code_.CreatePtrAdd(own_frame_, code_.getInt64(1)));
    set(next_frame_, frame_step_);
    const auto repeat_if = [&](Value* condition, BasicBlock* top) {
      BasicBlock* const after = code_.new_block();
      code_.CreateCondBr(condition, top, after);
      code_.SetInsertPoint(after);
    };
    for (unsigned axis = 0; axis < sides_.size(); ++axis) {
      if (axis == 1) add_to(row_rank_, sides_[0]);
      add_to(indexes_[axis], code_.getInt32(axis == 0 ? gangs_.threads : 1));
      repeat_if(code_.CreateICmpULT(get(indexes_[axis]), sides_[axis]), axis_loops_[axis]);
    }
    set(is_first_round_, code_.getFalse());
    repeat_if(get(has_waiters_), round_);
    code_.CreateRetVoid();
  }

  /// What is the same for the whole block is computed once, and needs no room in the frames.
  void hoist_invariants() {
    BasicBlock& entry = result_.getEntryBlock();
    const auto is_invariant = [&](const Value* value) {
      const auto* const instruction = dyn_cast<Instruction>(value);
      return instruction == nullptr || (instruction->getParent() == &entry && !isa<AllocaInst>(instruction));
    };
    const ReversePostOrderTraversal<Function*> blocks{&result_};
    for (BasicBlock* block : drop_begin(blocks)) {
      for (Instruction& instruction : make_early_inc_range(*block)) {
        const bool is_pure = instruction.hasMetadata(LLVMContext::MD_invariant_load) ||
                             (!instruction.mayReadFromMemory() && isSafeToSpeculativelyExecute(&instruction));
        if (!is_pure || !all_of(instruction.operand_values(), is_invariant)) continue;
        instruction.dropUBImplyingAttrsAndMetadata();
        instruction.moveBefore(entry, entry.getTerminator()->getIterator());
      }
    }
  }

  /// A use that can be reached from a barrier without passing the definition takes the value from the frame.
  void keep_values_in_frame() {
    const DominatorTree dominators{result_};
    for (Instruction* value : all_of_kind(result_)) {
      SmallVector<Use*> cut_off{make_pointer_range(value->uses())};
      erase_if(cut_off, [&](const Use* use) { return dominators.dominates(value, *use); });
      const auto after_definition = cut_off.empty() ? std::nullopt : value->getInsertionPointAfterDef();
      if (!after_definition) continue;

      const std::uint64_t bytes = bytes_of(value->getType(), code_.module());
      const Align alignment{std::min<std::uint64_t>(PowerOf2Ceil(bytes), 64)};
      const std::uint64_t offset = frame_.add(bytes, alignment);
      Builder builder{(*after_definition)->getParent(), *after_definition};
      builder.CreateAlignedStore(value, in_frame(builder, offset), alignment);
      DenseMap<Instruction*, Value*> loaded_before;
      for (Use* use : cut_off) {
        auto* place = cast<Instruction>(use->getUser());
        if (const auto* const phi = dyn_cast<PHINode>(place))
          place = phi->getIncomingBlock(*use)->getTerminator();
        builder.SetInsertPoint(place);
        Value*& loaded = loaded_before[place];
        if (loaded == nullptr)
          loaded = builder.CreateAlignedLoad(value->getType(), in_frame(builder, offset), alignment);
        use->set(loaded);
      }
    }
  }

  Function& gang_;
  Gangs gangs_;
  Frame& frame_;
  Function& result_;
  Lanes code_;
  SmallVector<CallBase*> barriers_;
  bool may_read_index_ = false;  ///< A function that the gang calls may read `threadIdx`.

  std::array<Value*, 3> sides_{};
  std::array<AllocaInst*, 3> indexes_{};
  std::array<BasicBlock*, 3> axis_loops_{};
  BasicBlock *round_ = nullptr, *next_gang_ = nullptr;
  AllocaInst *is_first_round_ = nullptr, *has_waiters_ = nullptr, *next_frame_ = nullptr,
             *row_rank_ = nullptr;
  AllocaInst* votes_ = nullptr;  ///< The threads that say yes at this round's barrier.
  Value* last_votes_ = nullptr;
  Value* own_frame_ = nullptr;
  Instruction* frame_step_ = nullptr;
};

}  // namespace

Function* make_block_function(Function& gang, Gangs gangs, Frame& frame) {
  Builder builder{gang.getContext()};
  Function* const result = Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false),
      GlobalValue::InternalLinkage, "", gang.getParent());
  result->addParamAttr(1, Attribute::NoAlias);
  BlockLoop{gang, gangs, frame, *result}.make();
  gang.eraseFromParent();
  return result;
}

}  // namespace isogrid::cc::compiler
