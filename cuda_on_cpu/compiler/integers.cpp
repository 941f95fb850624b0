#include "compiler/integers.hpp"

#include <cmath>

namespace isogrid::cc::compiler {
namespace {

/// The count is not taken modulo the width.
void clamp_shift(BinaryOperator& shift) {
  Type* const type = shift.getType();
  const unsigned width = type->getScalarSizeInBits();
  Value* const count = shift.getOperand(1);
  if (const auto* const fixed = dyn_cast<ConstantInt>(count);
      fixed != nullptr && fixed->getValue().ult(width))
    return;
  Builder builder{&shift};
  Constant* const widest = ConstantInt::get(type, width - 1);
  Value* const fits = builder.CreateICmpULE(count, widest);
  if (shift.getOpcode() == Instruction::AShr) {
    shift.setOperand(1, builder.CreateSelect(fits, count, widest));
    return;
  }
  Value* const shifted = builder.CreateBinOp(shift.getOpcode(), shift.getOperand(0), count);
  replace(&shift, builder.CreateSelect(fits, shifted, Constant::getNullValue(type)));
}

/// CUDA leaves the result unspecified, but the kernel goes on.
void guard_division(BinaryOperator& division, bool check) {
  Type* const type = division.getType();
  Value *const dividend = division.getOperand(0), *const divisor = division.getOperand(1);
  const auto* const fixed = dyn_cast<ConstantInt>(divisor);
  if (fixed != nullptr && !fixed->isZero() && !fixed->isMinusOne()) return;

  Builder builder{&division};
  Value* const by_zero = builder.CreateIsNull(divisor);
  Value* traps = by_zero;
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    Constant* const lowest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(
        traps, builder.CreateAnd(builder.CreateICmpEQ(dividend, lowest),
                                 builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
  }
  if (check && type->isIntegerTy())
    call_library(builder, "isogrid_check_division", {builder.CreateZExt(traps, builder.getInt32Ty())});
  Value* const result = builder.CreateBinOp(division.getOpcode(), dividend,
                                            builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
  replace(&division, builder.CreateSelect(by_zero, Constant::getAllOnesValue(type), result));
}

bool is_conversion(const IntrinsicInst& call) {
  return call.getIntrinsicID() == Intrinsic::fptosi_sat || call.getIntrinsicID() == Intrinsic::fptoui_sat;
}

Value* plain_conversion(Builder& builder, const IntrinsicInst& conversion, Type* type) {
  const bool is_signed = conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
  return builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                            conversion.getArgOperand(0), type);
}

/// Saturates at 32 or 64 bits, and then drops what a narrower type has no room for. A NaN gives zero, or the
/// top bit alone if either type has 64 bits.
void saturate(IntrinsicInst& conversion) {
  Builder builder{&conversion};
  Value* const real = conversion.getArgOperand(0);
  const unsigned width = std::max(32U, conversion.getType()->getScalarSizeInBits());
  Type* const type = conversion.getType()->getWithNewBitWidth(width);
  const bool is_signed = conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
  const double past_highest = std::ldexp(1, static_cast<int>(is_signed ? width - 1 : width));
  const APInt top_bit = APInt::getSignMask(width), zero = APInt::getZero(width);
  const APInt lowest = is_signed ? top_bit : zero;
  const bool has_long_type = width > 32 || real->getType()->getScalarSizeInBits() > 32;

  Value* result = plain_conversion(builder, conversion, type);
  const auto give = [&](const APInt& value, Value* condition) {
    result = builder.CreateSelect(condition, ConstantInt::get(type, value), result);
  };
  give(lowest, builder.CreateFCmpOLE(real, ConstantFP::get(real->getType(), is_signed ? -past_highest : 0)));
  give(~lowest, builder.CreateFCmpOGE(real, ConstantFP::get(real->getType(), past_highest)));
  give(has_long_type ? top_bit : zero, builder.CreateFCmpUNO(real, real));
  replace(&conversion, builder.CreateTrunc(result, conversion.getType()));
}

}  // namespace

void define_integer_results(Function& function, bool check) {
  for (BinaryOperator* operation : all_of_kind<BinaryOperator>(function)) {
    if (operation->isShift())
      clamp_shift(*operation);
    else if (operation->isIntDivRem())
      guard_division(*operation, check);
  }
  for (IntrinsicInst* call : all_of_kind<IntrinsicInst>(function))
    if (is_conversion(*call)) saturate(*call);
}

void restore_hosts_conversions(Function& function) {
  for (IntrinsicInst* call : all_of_kind<IntrinsicInst>(function)) {
    Builder builder{call};
    if (is_conversion(*call)) replace(call, plain_conversion(builder, *call, call->getType()));
  }
}

}  // namespace isogrid::cc::compiler
