#include "compiler/gangs/operations.hpp"

#include <llvm/Analysis/ConstantFolding.h>

#include "compiler/gangs/accesses.hpp"
#include "compiler/gangs/fetches.hpp"
#include "compiler/gangs/meetings.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

bool is_scalar(const Type* type) { return !type->isAggregateType() && !type->isVectorTy(); }

/// How many of an intrinsic's first arguments become vectors; 0 if it has no instructions for those.
unsigned vector_arguments(const CallBase& call) {
  switch (call.getIntrinsicID()) {
    case Intrinsic::abs:
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::is_fpclass: return 1;
    case Intrinsic::arithmetic_fence:
    case Intrinsic::bitreverse:
    case Intrinsic::bswap:
    case Intrinsic::ceil:
    case Intrinsic::copysign:
    case Intrinsic::ctpop:
    case Intrinsic::fabs:
    case Intrinsic::floor:
    case Intrinsic::fma:
    case Intrinsic::fshl:
    case Intrinsic::fshr:
    case Intrinsic::maxnum:
    case Intrinsic::minnum:
    case Intrinsic::nearbyint:
    case Intrinsic::rint:
    case Intrinsic::round:
    case Intrinsic::roundeven:
    case Intrinsic::sadd_sat:
    case Intrinsic::smax:
    case Intrinsic::smin:
    case Intrinsic::sqrt:
    case Intrinsic::ssub_sat:
    case Intrinsic::trunc:
    case Intrinsic::uadd_sat:
    case Intrinsic::umax:
    case Intrinsic::umin:
    case Intrinsic::usub_sat: return call.arg_size();
    default: return 0;
  }
}

/// Such an instruction only rearranges leaves.
bool moves_leaves(const Instruction& instruction) {
  if (isa<ExtractElementInst, InsertElementInst>(instruction))
    return isa<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  if (isa<SelectInst>(instruction)) return is_scalar(instruction.getOperand(0)->getType());
  if (isa<BitCastInst>(instruction))
    return instruction.getType()->isVectorTy() != instruction.getOperand(0)->getType()->isVectorTy();
  return isa<ExtractValueInst, InsertValueInst, FreezeInst, PHINode>(instruction);
}

/// Where a member's leaves start among those of the whole.
std::size_t first_leaf(Type* type, ArrayRef<unsigned> path) {
  std::size_t first = 0;
  for (const unsigned index : path) {
    for (unsigned before = 0; before < index; ++before)
      first += leaf_types(GetElementPtrInst::getTypeAtIndex(type, before)).size();
    type = GetElementPtrInst::getTypeAtIndex(type, index);
  }
  return first;
}

class Operation {
 public:
  Operation(Values& values, Instruction& instruction, Value* mask)
      : values_(values), lanes_(values.lanes()), instruction_(instruction), mask_(mask) {}

  /// For a value that is uniform or linear.
  Value* base() {
    if (isa<SExtInst, ZExtInst>(instruction_) && !shape(&instruction_).is_uniform()) return widened_base();
    const auto* const sum = dyn_cast<PossiblyDisjointInst>(&instruction_);
    const bool has_linear_operand =
        any_of(instruction_.operand_values(), [&](Value* one) { return !shape(one).is_uniform(); });
    if (sum != nullptr && sum->isDisjoint()) return lanes_.CreateAdd(base_of(0), base_of(1));
    Instruction* const copy = instruction_.clone();
    for (Use& operand : copy->operands()) operand.set(values_.base(operand));
    // Lane 0 may be idle, and what holds for the active lanes need not hold for it.
    if (has_linear_operand) copy->dropPoisonGeneratingAnnotations();
    lanes_.Insert(copy);
    Constant* const folded = ConstantFoldInstruction(copy, lanes_.module().getDataLayout());
    return folded != nullptr ? static_cast<Value*>(folded) : copy;
  }

  Leaves leaves() {
    if (has_mark(callee_of(instruction_), mark::sum) && shape(instruction_.getOperand(0)).is_uniform() &&
        shape(instruction_.getOperand(1)).is_uniform())
      return summed_at_once();
    if (is_fetch(primitive_of(instruction_)))
      return widen_fetch(values_, cast<CallBase>(instruction_), mask_);
    if (is_done_lane_by_lane(instruction_)) return lane_by_lane();
    if (moves_leaves(instruction_)) return moved_leaves();
    if (auto* const store = dyn_cast<StoreInst>(&instruction_))
      return widen_store(values_, *store, mask_), Leaves{};
    return {vector()};
  }

 private:
  Shape shape(const Value* value) const { return values_.shapes().of(value); }
  Value* base_of(unsigned index) const { return values_.base(instruction_.getOperand(index)); }
  Value* vector_of(unsigned index) const { return values_.vector(instruction_.getOperand(index)); }
  Leaves leaves_of(unsigned index) const { return values_.leaves(instruction_.getOperand(index)); }

  /// Idle lanes may lie past the point where the index wraps around: below zero for an unsigned one, and
  /// above the highest for a signed one. So the base comes from the lane at the other end.
  Value* widened_base() {
    const bool is_signed = isa<SExtInst>(instruction_) || instruction_.hasNonNeg();
    const std::int64_t stride = shape(&instruction_).stride;
    Value* const anchor = lanes_.getInt32(
        shape(&instruction_).only_as_address && (stride < 0) == is_signed ? lanes_.count() - 1 : 0);
    Value* const widened =
        lanes_.CreateIntCast(lanes_.advance(base_of(0), anchor, stride), instruction_.getType(), is_signed);
    return lanes_.advance(widened, anchor, -stride);
  }

  Value* vector() {
    if (auto* const load = dyn_cast<LoadInst>(&instruction_)) return widen_load(values_, *load, mask_);
    if (const auto* const cast = dyn_cast<CastInst>(&instruction_))
      return lanes_.CreateCast(cast->getOpcode(), vector_of(0), lanes_.wide(cast->getType()));
    if (const auto* const test = dyn_cast<CmpInst>(&instruction_))
      return lanes_.CreateCmp(test->getPredicate(), vector_of(0), vector_of(1));
    if (isa<UnaryOperator>(instruction_)) return lanes_.CreateFNeg(vector_of(0));
    if (instruction_.isIntDivRem() && !isa<ConstantInt>(instruction_.getOperand(1))) return divided();
    if (const auto* const operation = dyn_cast<BinaryOperator>(&instruction_))
      return lanes_.CreateBinOp(operation->getOpcode(), vector_of(0), vector_of(1));

    SmallVector<Value*> operands;
    if (const auto* const call = dyn_cast<CallBase>(&instruction_)) {
      for (unsigned at = 0; at < call->arg_size(); ++at)
        operands.push_back(at < vector_arguments(*call) ? vector_of(at) : base_of(at));
      return lanes_.CreateIntrinsic(lanes_.wide(call->getType()), call->getIntrinsicID(), operands);
    }
    for (Value* operand : instruction_.operand_values())
      operands.push_back(shape(operand).is_uniform() ? values_.base(operand) : values_.vector(operand));
    return lanes_.CreateGEP(cast<GetElementPtrInst>(instruction_).getSourceElementType(), operands[0],
                            ArrayRef<Value*>{operands}.drop_front());
  }

  /// Vectors have no division of integers. That of doubles is exact for 32 bits, and an idle lane cannot
  /// trap.
  Value* divided() {
    const unsigned opcode = instruction_.getOpcode();
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    Value *const dividend = vector_of(0), *const divisor = vector_of(1);
    const auto real = [&](Value* whole) {
      return lanes_.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, whole,
                               lanes_.wide(lanes_.getDoubleTy()));
    };
    Value* const quotient =
        lanes_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                          lanes_.CreateFDiv(real(dividend), real(divisor)), dividend->getType());
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
    return lanes_.CreateSub(dividend, lanes_.CreateMul(quotient, divisor));
  }

  /// The lanes of an `atomicAdd` to one counter make one access together.
  Leaves summed_at_once() {
    Value* const terms = vector_of(2);
    if (instruction_.getType()->isFloatingPointTy()) {
      // Floats are added one by one, so that the sum is rounded as it is in some order of the threads.
      const Lanes::Array own = lanes_.array_of(terms);
      call_library(lanes_, instruction_.getType()->isFloatTy() ? "isogrid_add_floats" : "isogrid_add_doubles",
                   {base_of(0), own.memory, lanes_.CreateZExt(mask_, lanes_.getInt32Ty())});
      return {lanes_.load_all(own)};
    }
    Value* const total =
        lanes_.CreateAddReduce(lanes_.blend(mask_, terms, Constant::getNullValue(terms->getType())));
    Value* const found = lanes_.CreateCall(callee_of(instruction_), {base_of(0), base_of(1), total});
    if (instruction_.use_empty()) return {};
    const Lanes::Array own = lanes_.array_of(terms);
    AllocaInst* const so_far = lanes_.new_variable(found->getType());
    lanes_.CreateStore(found, so_far);
    lanes_.for_each(mask_, [&](Value* lane) {
      Value* const before = lanes_.CreateLoad(found->getType(), so_far);
      lanes_.CreateStore(lanes_.CreateAdd(before, lanes_.load_lane(own, lane)), so_far);
      lanes_.store_lane(own, lane, before);
    });
    return {lanes_.load_all(own)};
  }

  Leaves moved_leaves() {
    if (isa<BitCastInst>(instruction_)) return regrouped_bits();
    Leaves result = leaves_of(isa<SelectInst>(instruction_) ? 1 : 0);
    if (isa<FreezeInst>(instruction_)) {
      for (Value*& leaf : result) leaf = lanes_.CreateFreeze(leaf);
    } else if (isa<SelectInst>(instruction_)) {
      Value* const condition = shape(instruction_.getOperand(0)).is_uniform() ? base_of(0) : vector_of(0);
      const Leaves others = leaves_of(2);
      for (const auto [leaf, other] : zip(result, others)) leaf = lanes_.CreateSelect(condition, leaf, other);
    } else if (isa<InsertValueInst, InsertElementInst>(instruction_)) {
      copy(leaves_of(1), result.begin() + first_of_member());
    } else {
      return Leaves{
          ArrayRef<Value*>{result}.slice(first_of_member(), leaf_types(instruction_.getType()).size())};
    }
    return result;
  }

  std::size_t first_of_member() const {
    Type* const whole = instruction_.getOperand(0)->getType();
    if (const auto* const read = dyn_cast<ExtractValueInst>(&instruction_))
      return first_leaf(whole, read->getIndices());
    if (const auto* const write = dyn_cast<InsertValueInst>(&instruction_))
      return first_leaf(whole, write->getIndices());
    return cast<ConstantInt>(instruction_.getOperand(instruction_.getNumOperands() - 1))->getZExtValue();
  }

  /// Between a short vector and one scalar of its size, as when a `float2` is copied as a long.
  Leaves regrouped_bits() {
    const auto integer_like = [&](Type* type) {
      return lanes_.wide(lanes_.getIntNTy(type->getScalarSizeInBits()));
    };
    Type* const whole_type = lanes_.wide(lanes_.getIntNTy(instruction_.getType()->getPrimitiveSizeInBits()));
    Value* whole = Constant::getNullValue(whole_type);
    std::uint64_t shift = 0;
    for (Value* leaf : leaves_of(0)) {
      Value* const bits = lanes_.CreateZExt(
          lanes_.CreateBitCast(lanes_.CreateFreeze(leaf), integer_like(leaf->getType())), whole_type);
      whole = lanes_.CreateOr(lanes_.CreateShl(bits, shift), whole);
      shift += leaf->getType()->getScalarSizeInBits();
    }
    Leaves result;
    for (Type* type : leaf_types(instruction_.getType())) {
      Value* const bits = lanes_.CreateLShr(whole, result.size() * type->getScalarSizeInBits());
      result.push_back(lanes_.CreateBitCast(lanes_.CreateTrunc(bits, integer_like(type)), lanes_.wide(type)));
    }
    return result;
  }

  Leaves lane_by_lane() {
    using Arrays = SmallVector<Lanes::Array, 1>;
    SmallVector<Arrays> operands;
    const auto comes_from_base = [&](Value* operand) {
      return !shape(operand).needs_vector() ||
             (shape(operand).has_base() && operand->getType()->isPointerTy());
    };
    for (Value* operand : instruction_.operand_values()) {
      Arrays& arrays = operands.emplace_back();
      if (comes_from_base(operand)) continue;
      for (Value* leaf : values_.leaves(operand)) arrays.push_back(lanes_.array_of(leaf));
    }
    Arrays results;
    if (!instruction_.use_empty())
      for (Type* type : leaf_types(instruction_.getType())) results.push_back(lanes_.new_array(type));

    lanes_.for_each(mask_, [&](Value* lane) {
      Instruction* const copy = instruction_.clone();
      for (const auto [operand, arrays] : zip(copy->operands(), operands)) {
        const auto leaves =
            map_to_vector(arrays, [&](const Lanes::Array& array) { return lanes_.load_lane(array, lane); });
        operand.set(comes_from_base(operand)
                        ? lanes_.advance(values_.base(operand), lane, shape(operand).stride)
                        : join_leaves(lanes_, operand->getType(), leaves));
      }
      if (may_read_thread_index(instruction_))
        lanes_.CreateStore(lanes_.CreateAdd(parameter(lanes_.function(), Parameter::x), lane),
                           built_in(lanes_, "threadIdx", 0));
      lanes_.Insert(copy);
      if (results.empty()) return;
      const Leaves leaves = split_into_leaves(lanes_, copy);
      for (const auto [array, leaf] : zip(results, leaves)) lanes_.store_lane(array, lane, leaf);
    });
    return Leaves{map_range(results, [&](const Lanes::Array& array) { return lanes_.load_all(array); })};
  }

  Values& values_;
  Lanes& lanes_;
  Instruction& instruction_;
  Value* mask_;
};

}  // namespace

bool is_done_lane_by_lane(const Instruction& instruction) {
  if (moves_leaves(instruction) || instruction.isTerminator() || is_fetch(primitive_of(instruction)))
    return false;
  const auto has_scalar_type = [](const Value* value) { return is_scalar(value->getType()); };
  if (!has_scalar_type(&instruction) || !all_of(instruction.operand_values(), has_scalar_type) ||
      instruction.isAtomic())
    return true;
  if (const auto* const call = dyn_cast<CallBase>(&instruction)) return vector_arguments(*call) == 0;
  if (isa<LoadInst, StoreInst>(instruction)) {
    const Type* const type =
        (isa<LoadInst>(instruction) ? &instruction : instruction.getOperand(0))->getType();
    return type->isIntegerTy() && (!is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
  }
  if (instruction.isIntDivRem()) return instruction.getType()->getIntegerBitWidth() > 32;
  return instruction.getOpcode() == Instruction::FRem ||
         !isa<CastInst, CmpInst, UnaryOperator, BinaryOperator, GetElementPtrInst>(instruction);
}

void widen_instruction(Values& values, Instruction& instruction, Value* mask) {
  values.lanes().release_arrays();
  const Primitive primitive = primitive_of(instruction);
  if (meets_threads(primitive) && primitive != Primitive::print) {
    widen_meeting(values, cast<CallBase>(instruction), mask);
    return;
  }
  const Shape shape = values.shapes().of(&instruction);
  Operation operation{values, instruction, mask};
  if (shape.has_base()) values.set_base(&instruction, operation.base());
  if (shape.needs_vector()) values.set_leaves(&instruction, operation.leaves());
}

}  // namespace isogrid::cc::compiler
