#pragma once

// What all passes use of LLVM.

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace isogrid::cc::compiler {

using namespace llvm;

using Builder = IRBuilder<>;
using Functions = SetVector<Function*>;

/// A copy of the list, so that a pass may change the function as it goes.
template <class Kind = Instruction>
SmallVector<Kind*> all_of_kind(Function& function) {
  SmallVector<Kind*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* const wanted = dyn_cast<Kind>(&instruction)) found.push_back(wanted);
  return found;
}

inline void replace(Instruction* old, Value* value) {
  old->replaceAllUsesWith(value);
  old->eraseFromParent();
}

/// Null for an indirect call, and for any other instruction.
inline Function* callee_of(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallBase>(&instruction);
  return call != nullptr ? dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases())
                         : nullptr;
}

inline bool is_indirect_call(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && !call->isInlineAsm() && callee_of(*call) == nullptr;
}

/// Calls a function of the runtime or the checker, which is declared if need be.
inline CallInst* call_library(Builder& builder, const Twine& name, ArrayRef<Value*> arguments,
                              Type* result = nullptr) {
  const auto types = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
  Module& module = *builder.GetInsertBlock()->getModule();
  CallInst* const call = builder.CreateCall(
      module.getOrInsertFunction(
          name.str(), FunctionType::get(result != nullptr ? result : builder.getVoidTy(), types, false)),
      arguments);
  call->setDoesNotThrow();
  return call;
}

inline std::uint64_t bytes_of(Type* type, const Module& module) {
  return module.getDataLayout().getTypeStoreSize(type).getFixedValue();
}

/// Puts it at the top of the function, where LLVM can make a register of it.
inline AllocaInst* add_variable(Function& function, Type* type) {
  BasicBlock& entry = function.getEntryBlock();
  return Builder{&entry, entry.begin()}.CreateAlloca(type);
}

/// The uses of the variable's address, and of each address that is an offset from it.
inline SmallVector<Use*> uses_through_offsets(AllocaInst& variable) {
  SmallVector<Use*> found;
  for (SmallVector<Use*> pending{make_pointer_range(variable.uses())}; !pending.empty();) {
    Use* const use = pending.pop_back_val();
    if (isa<GetElementPtrInst>(use->getUser()))
      append_range(pending, make_pointer_range(use->getUser()->uses()));
    else
      found.push_back(use);
  }
  return found;
}

inline void set_invariant(LoadInst& load) {
  load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load.getContext(), {}));
}

/// After the variables, which must stay at the top.
inline BasicBlock::iterator start_of(Function& function) {
  return function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

}  // namespace isogrid::cc::compiler
