#include "compiler/lock_step.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/call_graph.hpp"
#include "compiler/primitives.hpp"
#include "compiler/regions.hpp"

namespace isogrid::cc::compiler {
namespace {

bool is_own_or_fixed(const Value* pointer) {
  const Value* const origin = getUnderlyingObject(pointer, 0);
  const auto* const variable = dyn_cast<GlobalVariable>(origin);
  return isa<AllocaInst>(origin) ||
         (variable != nullptr && (variable->isConstant() || variable->isThreadLocal()));
}

SmallVector<Value*, 2> addresses_of(Instruction& access) {
  if (Value* const pointer = getLoadStorePointerOperand(&access)) return {pointer};
  if (auto* const copy = dyn_cast<MemTransferInst>(&access)) return {copy->getDest(), copy->getSource()};
  if (auto* const fill = dyn_cast<MemSetInst>(&access)) return {fill->getDest()};
  return {};
}

/// A function keeps one `engine::Path` for itself and one for each of its loops.
class PathKeeper {
 public:
  explicit PathKeeper(Function& function)
      : regions_(function), entry_(&function.getEntryBlock(), start_of(function)) {
    innermost_ = call_library(entry_, "isogrid_path", {}, entry_.getPtrTy());
    Value* const callers = entry_.CreateLoad(entry_.getPtrTy(), innermost_);
    // Only a function that a kernel calls has a path outside its own.
    Value* const none = add_level(Constant::getNullValue(entry_.getPtrTy()), entry_.getInt32(0));
    Value* const outer = entry_.CreateSelect(entry_.CreateIsNull(callers), none, callers);
    depth_ = entry_.CreateLoad(entry_.getInt32Ty(), field(entry_, outer, Field::depth));
    levels_[nullptr] = add_level(callers, entry_.CreateAdd(depth_, entry_.getInt32(1)));
    for (ReturnInst* exit : all_of_kind<ReturnInst>(function)) Builder{exit}.CreateStore(callers, innermost_);
  }

  void record_places(function_ref<bool(const Instruction&)> needs_path) {
    unsigned statement = 0;
    DenseMap<const BasicBlock*, unsigned> first_statement;
    for (BasicBlock* block : regions_.order()) {
      first_statement[block] = ++statement;
      for (Instruction* instruction : to_vector(make_pointer_range(*block))) {
        if (!needs_path(*instruction)) continue;
        Builder builder{instruction};
        const Loop* loop = regions_.loops()[block];
        builder.CreateStore(level_of(loop), innermost_);
        builder.CreateStore(builder.getInt32(++statement), field(builder, level_of(loop), Field::statement));
        for (; loop != nullptr; loop = loop->getParentLoop())
          builder.CreateStore(builder.getInt32(first_statement[loop->getHeader()]),
                              field(builder, level_of(loop->getParentLoop()), Field::statement));
      }
    }
  }

 private:
  enum class Field : unsigned { outer, depth, statement, iteration };

  Value* field(Builder& builder, Value* level, Field which) const {
    return builder.CreateStructGEP(path_type_, level, static_cast<unsigned>(which));
  }

  Value* add_level(Value* outer, Value* depth) {
    BasicBlock* const block = entry_.GetInsertBlock();
    Value* const level = Builder{block, block->begin()}.CreateAlloca(path_type_);
    entry_.CreateStore(outer, field(entry_, level, Field::outer));
    entry_.CreateStore(depth, field(entry_, level, Field::depth));
    entry_.CreateStore(entry_.getInt64(0), field(entry_, level, Field::iteration));
    return level;
  }

  // NOLINTNEXTLINE(misc-no-recursion): loops nest
  Value* level_of(const Loop* loop) {
    if (Value* const known = levels_.lookup(loop)) return known;
    Value* const outer = level_of(loop->getParentLoop());
    Value* const level =
        add_level(outer, entry_.CreateAdd(depth_, entry_.getInt32(loop->getLoopDepth() + 1)));
    BasicBlock* const header = loop->getHeader();
    for (BasicBlock* before : predecessors(header)) {
      Builder builder{before->getTerminator()};
      if (!loop->contains(before))
        builder.CreateStore(builder.getInt64(0), field(builder, level, Field::iteration));
    }
    Builder builder{header, header->getFirstInsertionPt()};
    Value* const turns = field(builder, level, Field::iteration);
    builder.CreateStore(
        builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), turns), builder.getInt64(1)), turns);
    return levels_[loop] = level;
  }

  Regions regions_;
  Builder entry_;
  StructType* path_type_ =
      StructType::get(entry_.getPtrTy(), entry_.getInt32Ty(), entry_.getInt32Ty(), entry_.getInt64Ty());
  Value* innermost_;
  Value* depth_;
  DenseMap<const Loop*, Value*> levels_;  ///< Null stands for the function.
};

}  // namespace

void add_steps(Function& function, bool every_access) {
  if (has_mark(&function, mark::atomic)) return;
  for (Instruction* access : all_of_kind(function)) {
    if (!every_access && !access->isVolatile()) continue;
    const SmallVector<Value*, 2> addresses = addresses_of(*access);
    if (all_of(addresses, is_own_or_fixed)) continue;
    Builder builder{access};
    Value* const address = every_access ? Constant::getNullValue(builder.getPtrTy()) : addresses[0];
    call_library(builder, "isogrid_step", {address, builder.getInt32(isa<LoadInst>(access) ? 0 : 1)});
  }
}

void keep_paths(Module& module) {
  const auto waits_for_lanes_behind = [](const Instruction& instruction) {
    return primitive_of(instruction) == Primitive::step ||
           primitive_of(instruction) == Primitive::active_mask;
  };
  const Functions keepers = functions_reaching(module, waits_for_lanes_behind);
  for (Function* function : keepers) {
    PathKeeper{*function}.record_places([&](const Instruction& instruction) {
      return waits_for_lanes_behind(instruction) || primitive_of(instruction) == Primitive::print ||
             may_call(instruction, keepers);
    });
  }
}

}  // namespace isogrid::cc::compiler
