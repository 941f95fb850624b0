#include "compiler/gangs/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

using Kind = Shape::Kind;

constexpr Shape uniform{Kind::uniform}, varying{Kind::varying};

/// Lanes this far apart share no vector of memory anyway.
constexpr std::int64_t longest_stride = 1 << 20;

/// With longer steps, the idle lanes of a gang might run far past the highest unsigned index.
constexpr std::int64_t longest_unsigned_stride = 16;

Shape linear(std::int64_t stride, unsigned zero_bits, bool only_as_address) {
  if (stride == 0) return only_as_address ? varying : uniform;
  if (stride > longest_stride || stride < -longest_stride) return varying;
  return {Kind::linear, stride, std::min(zero_bits, 64U), only_as_address};
}

/// What holds for both.
Shape common(const Shape& one, const Shape& other) {
  if (one.kind == Kind::unknown) return other;
  if (other.kind == Kind::unknown) return one;
  if (one.kind != other.kind || one.stride != other.stride) return varying;
  return {one.kind, one.stride, std::min(one.zero_bits, other.zero_bits),
          one.only_as_address || other.only_as_address};
}

std::optional<std::int64_t> small_constant(const Value* value) {
  const auto* const constant = dyn_cast<ConstantInt>(value);
  if (constant == nullptr || constant->getValue().getSignificantBits() > 33) return std::nullopt;
  return constant->getSExtValue();
}

/// Narrower integers wrap around too soon to be worth following.
bool may_be_linear(const Type* type) {
  return type->isPointerTy() || type->isIntegerTy(32) || type->isIntegerTy(64);
}

}  // namespace

Shapes::Shapes(Function& gang, unsigned lanes) : gang_(gang), lanes_(lanes), regions_(gang) {
  shapes_[parameter(gang, Parameter::lane)] = linear(1, 64, false);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (BasicBlock* block : regions_.order()) {
      for (const Instruction& instruction : *block) {
        const Shape before = of(&instruction), after = common(before, infer(instruction));
        shapes_[&instruction] = after;
        has_changed = has_changed || after != before;
      }
      if (succ_size(block) > 1 && of(block->getTerminator()).is_varying() && divergence_.add_branch(*block))
        has_changed = true;
    }
  }
}

Shape Shapes::of(const Value* value) const {
  const auto found = shapes_.find(value);
  if (found != shapes_.end()) return found->second;
  return isa<Instruction>(value) ? Shape{} : uniform;
}

unsigned Shapes::zero_bits(const Value* value) const {
  const Shape shape = of(value);
  if (!shape.is_uniform()) return shape.zero_bits;
  return computeKnownBits(value, gang_.getParent()->getDataLayout()).countMinTrailingZeros();
}

Shape Shapes::infer(const Instruction& instruction) const {
  if (const auto* const phi = dyn_cast<PHINode>(&instruction))
    return divergence_.is_join(phi->getParent())
               ? varying
               : of_choice(SmallVector<const Value*>{phi->operand_values()});
  if (const auto* const call = dyn_cast<CallBase>(&instruction)) return of_call(*call);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return varying;

  const auto operands =
      map_range(instruction.operand_values(), [&](const Value* operand) { return of(operand); });
  if (all_of(operands, [](const Shape& shape) { return shape.is_uniform(); })) return uniform;
  if (!all_of(operands, [](const Shape& shape) { return shape.has_base(); })) return varying;
  if (isa<ICmpInst>(instruction)) return of_aligned_run(instruction);
  if (!may_be_linear(instruction.getType())) return varying;

  if (const auto* const operation = dyn_cast<BinaryOperator>(&instruction)) return of_arithmetic(*operation);
  if (const auto* const cast = dyn_cast<CastInst>(&instruction)) return of_cast(*cast);
  if (const auto* const element = dyn_cast<GetElementPtrInst>(&instruction)) return of_address(*element);
  if (const auto* const select = dyn_cast<SelectInst>(&instruction))
    return of_choice({select->getTrueValue(), select->getFalseValue()});
  return isa<FreezeInst>(instruction) ? of(instruction.getOperand(0)) : varying;
}

/// All lanes make the same choice.
Shape Shapes::of_choice(ArrayRef<const Value*> choices) const {
  Shape shape;
  for (const Value* choice : choices)
    if (!isa<UndefValue>(choice)) shape = common(shape, of(choice));
  return shape.kind == Kind::unknown ? uniform : shape;
}

Shape Shapes::of_call(const CallBase& call) const {
  const auto is_uniform = [&](const Value* value) { return of(value).is_uniform(); };
  const auto uniform_if = [](bool condition) { return condition ? uniform : varying; };
  switch (primitive_of(call)) {
    case Primitive::barrier:
    case Primitive::voting_barrier:
    case Primitive::sync_lanes:
    case Primitive::step:
    case Primitive::active_mask: return uniform;
    case Primitive::ballot:
    case Primitive::fold_lanes: return uniform_if(is_uniform(call.getArgOperand(0)));
    case Primitive::shuffle:
      return uniform_if(is_uniform(call.getArgOperand(0)) && is_uniform(call.getArgOperand(2)));
    default: break;
  }
  const bool is_idempotent = call.doesNotAccessMemory() || isa<MemCpyInst, MemSetInst>(call) ||
                             has_mark(callee_of(call), mark::pause) ||
                             (call.isInlineAsm() && call.getType()->isVoidTy());
  return uniform_if(is_idempotent && all_of(call.operand_values(), is_uniform));
}

Shape Shapes::of_arithmetic(const BinaryOperator& operation) const {
  const Value *const left = operation.getOperand(0), *const right = operation.getOperand(1);
  const Shape one = of(left), other = of(right);
  const bool only_as_address = one.only_as_address || other.only_as_address;
  const std::optional<std::int64_t> constant = small_constant(right);
  const auto sum = [&](int sign) {
    return linear(one.stride + sign * other.stride, std::min(zero_bits(left), zero_bits(right)),
                  only_as_address);
  };
  const auto product = [&](std::int64_t factor) {
    return linear(one.stride * factor, one.zero_bits + countr_zero(static_cast<std::uint64_t>(factor)),
                  only_as_address);
  };
  switch (operation.getOpcode()) {
    case Instruction::Add: return sum(1);
    case Instruction::Sub: return sum(-1);
    case Instruction::Or: return cast<PossiblyDisjointInst>(operation).isDisjoint() ? sum(1) : varying;
    case Instruction::Xor: return constant == -1 ? linear(-one.stride, 0, only_as_address) : varying;
    case Instruction::Mul: return constant ? product(*constant) : varying;
    case Instruction::Shl:
      return constant && *constant >= 0 && *constant < 32 ? product(std::int64_t{1} << *constant) : varying;
    default: return of_aligned_run(operation);
  }
}

/// The lanes of `threadIdx.x` differ only in its lowest bits, so `threadIdx.x / 32` and `threadIdx.x < 64`
/// are uniform in a warp.
Shape Shapes::of_aligned_run(const Instruction& operation) const {
  const Shape run = of(operation.getOperand(0));
  const Value* const right = operation.getOperand(1);
  if (run.stride <= 0 || !isPowerOf2_64(run.stride) || run.only_as_address || !of(right).is_uniform())
    return varying;
  const unsigned low_bits = Log2_64(run.stride * lanes_);
  if (run.zero_bits < low_bits) return varying;

  const std::optional<std::int64_t> constant = small_constant(right);
  const std::int64_t lane_bits = run.stride * (lanes_ - 1);
  const bool keeps_lane_bits = constant && (*constant & lane_bits) == lane_bits;
  const bool is_aligned = zero_bits(right) >= low_bits;
  bool is_uniform = false;
  switch (operation.getOpcode()) {
    case Instruction::And:
      if (keeps_lane_bits) return run;
      is_uniform = constant && (*constant & lane_bits) == 0;
      break;
    case Instruction::LShr:
    case Instruction::AShr: is_uniform = constant >= low_bits; break;
    case Instruction::UDiv: is_uniform = constant && is_aligned; break;
    case Instruction::ICmp: {
      const CmpInst::Predicate relation = cast<ICmpInst>(operation).getPredicate();
      if (ICmpInst::isLT(relation) || ICmpInst::isGE(relation)) is_uniform = is_aligned;
      if (ICmpInst::isGT(relation) || ICmpInst::isLE(relation))
        is_uniform = keeps_lane_bits && run.stride == 1;
      break;
    }
    default: break;
  }
  return is_uniform ? uniform : varying;
}

Shape Shapes::of_cast(const CastInst& cast) const {
  const Shape source = of(cast.getOperand(0));
  if (!isa<SExtInst, ZExtInst>(cast))
    return isa<TruncInst, PtrToIntInst, IntToPtrInst>(cast) &&
                   cast.getSrcTy() != Type::getInt32Ty(cast.getContext())
               ? source
               : varying;
  const bool cannot_wrap = source.stride > 0 && source.zero_bits >= Log2_64_Ceil(source.stride * lanes_);
  const bool is_unsigned = isa<ZExtInst>(cast) && !cast.hasNonNeg();
  if (!cannot_wrap && is_unsigned && std::abs(source.stride) > longest_unsigned_stride) return varying;
  return linear(source.stride, source.zero_bits, source.only_as_address || !cannot_wrap);
}

Shape Shapes::of_address(const GetElementPtrInst& element) const {
  std::int64_t stride = of(element.getPointerOperand()).stride;
  bool only_as_address = of(element.getPointerOperand()).only_as_address;
  for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
    const Shape index = of(step.getOperand());
    if (index.is_uniform()) continue;
    const auto bytes =
        static_cast<std::int64_t>(step.getSequentialElementStride(gang_.getParent()->getDataLayout()));
    if (!step.getOperand()->getType()->isIntegerTy(64) || bytes > longest_stride) return varying;
    stride += index.stride * bytes;
    only_as_address = only_as_address || index.only_as_address;
  }
  return linear(stride, 0, only_as_address);
}

}  // namespace isogrid::cc::compiler
