#include "compiler/floats.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>

namespace isogrid::cc::compiler {
namespace {

using namespace PatternMatch;

/// Null unless the operand is a product, or its negative, with no other use.
Value* fused(Builder& builder, Value* term, bool negated, function_ref<Value*()> addend) {
  Value *inner = nullptr, *left = nullptr, *right = nullptr;
  if (match(term, m_OneUse(m_FNeg(m_Value(inner))))) {
    term = inner;
    negated = !negated;
  }
  if (!match(term, m_OneUse(m_FMul(m_Value(left), m_Value(right))))) return nullptr;
  if (negated) left = builder.CreateFNeg(left);
  return builder.CreateIntrinsic(term->getType(), Intrinsic::fma, {left, right, addend()});
}

/// Its result, if it is a NaN, is the GPU's own, whichever NaNs it is given.
bool is_arithmetic(const Instruction& instruction) {
  if (!instruction.getType()->isFloatTy()) return false;
  if (isa<BinaryOperator>(instruction)) return true;
  const Function* const callee = callee_of(instruction);
  const bool is_math_function = callee != nullptr && callee->isDeclaration() && callee->doesNotAccessMemory();
  return is_math_function && callee->getIntrinsicID() != Intrinsic::copysign &&
         callee->getIntrinsicID() != Intrinsic::fabs;
}

/// It gives one of its operands, perhaps with another sign.
bool passes_on(const Instruction& instruction) {
  return instruction.getType()->isFloatTy() &&
         (isa<PHINode, SelectInst, UnaryOperator>(instruction) || match(&instruction, m_FAbs(m_Value())));
}

bool is_never_nan(const Value* value) {
  return isa<SIToFPInst, UIToFPInst, UndefValue>(value) || match(value, m_NonNaN());
}

/// Takes out of the set all that fail the test, until none does.
void shrink(SetVector<Instruction*>& set, function_ref<bool(Instruction*)> test) {
  while (set.remove_if([&](Instruction* member) { return !test(member); })) {
  }
}

}  // namespace

void fuse_multiply_adds(Function& function) {
  for (BinaryOperator* sum : all_of_kind<BinaryOperator>(function)) {
    const bool subtracts = sum->getOpcode() == Instruction::FSub;
    if (!subtracts && sum->getOpcode() != Instruction::FAdd) continue;
    if (!sum->getType()->isFloatTy() && !sum->getType()->isDoubleTy()) continue;
    Builder builder{sum};
    Value *const first = sum->getOperand(0), *const second = sum->getOperand(1);
    Value* result =
        fused(builder, first, false, [&] { return subtracts ? builder.CreateFNeg(second) : second; });
    if (result == nullptr) result = fused(builder, second, subtracts, [&] { return first; });
    if (result != nullptr) replace(sum, result);
  }
}

void drop_fusion_fences(Function& function) {
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    const auto* const code = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (code != nullptr && code->getAsmString().empty() && call->getType()->isFloatingPointTy() &&
        call->arg_size() == 1 && call->getArgOperand(0)->getType() == call->getType())
      replace(call, call->getArgOperand(0));
  }
}

void canonicalize_nans(Function& function) {
  // `computed` can hold no NaN but one of arithmetic. The NaNs of `unseen` only go into more arithmetic.
  SetVector<Instruction*> computed, unseen;
  for (Instruction& instruction : instructions(function)) {
    if (is_arithmetic(instruction) || passes_on(instruction)) computed.insert(&instruction);
    if (passes_on(instruction)) unseen.insert(&instruction);
  }
  shrink(computed, [&](Instruction* member) {
    return is_arithmetic(*member) || all_of(member->operand_values(), [&](Value* operand) {
             return !operand->getType()->isFloatTy() || is_never_nan(operand) ||
                    computed.contains(dyn_cast<Instruction>(operand));
           });
  });
  const auto hides_bits = [&](User* user) {
    auto* const instruction = cast<Instruction>(user);
    return isa<FCmpInst, FPToSIInst, FPToUIInst>(user) || computed.contains(instruction) ||
           unseen.contains(instruction);
  };
  shrink(unseen, [&](Instruction* member) { return all_of(member->users(), hides_bits); });

  Constant* const nan =
      ConstantFP::get(function.getContext(), APFloat{APFloat::IEEEsingle(), APInt{32, 0x7fff'ffff}});
  for (Instruction* value : computed) {
    const auto place = value->getInsertionPointAfterDef();
    if (!place || all_of(value->users(), hides_bits)) continue;
    Builder builder{(*place)->getParent(), *place};
    builder.SetCurrentDebugLocation(value->getDebugLoc());
    const SmallVector<Use*> uses{make_pointer_range(value->uses())};
    // The back end would drop the choice of a NaN around a square root, since to it all NaNs are alike.
    Value* const result =
        match(value, m_Sqrt(m_Value())) ? builder.CreateArithmeticFence(value, value->getType()) : value;
    Value* const canonical = builder.CreateSelect(builder.CreateFCmpUNO(result, result), nan, result);
    for (Use* use : uses)
      if (!hides_bits(use->getUser())) use->set(canonical);
  }
}

}  // namespace isogrid::cc::compiler
