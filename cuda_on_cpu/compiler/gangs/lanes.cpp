#include "compiler/gangs/lanes.hpp"

#include "compiler/target.hpp"

namespace isogrid::cc::compiler {
namespace {

constexpr std::uint64_t widest_element_bytes = 16, vector_alignment = 64;

}  // namespace

Lanes::Lanes(Function& function, unsigned count, Simd simd)
    : Builder(BasicBlock::Create(function.getContext(), "", &function)), count_(count), simd_(simd) {
  set_target(function, simd);
  function.setDoesNotThrow();
  function.setUWTableKind(UWTableKind::Default);
}

Value* Lanes::ramp(Value* base, std::int64_t stride) {
  if (stride == 0) return splat(base);
  Type* const type = base->getType()->isPointerTy() ? getInt64Ty() : base->getType();
  SmallVector<Constant*> steps;
  for (unsigned lane = 0; lane < count_; ++lane) steps.push_back(ConstantInt::getSigned(type, stride * lane));
  Constant* const offsets = ConstantVector::get(steps);
  return type == base->getType() ? CreateAdd(splat(base), offsets) : CreatePtrAdd(base, offsets);
}

Value* Lanes::advance(Value* base, Value* steps, std::int64_t stride) {
  if (stride == 0) return base;
  Type* const type = base->getType()->isPointerTy() ? getInt64Ty() : base->getType();
  Value* const offset = CreateMul(CreateZExt(steps, type), ConstantInt::getSigned(type, stride));
  return type == base->getType() ? CreateAdd(base, offset) : CreatePtrAdd(base, offset);
}

Value* Lanes::first_of(Value* mask) {
  return CreateBinaryIntrinsic(Intrinsic::cttz, CreateZExt(mask, getInt32Ty()), getTrue());
}

Value* Lanes::last_of(Value* mask) {
  return CreateSub(getInt32(31),
                   CreateBinaryIntrinsic(Intrinsic::ctlz, CreateZExt(mask, getInt32Ty()), getTrue()));
}

Value* Lanes::choose(Value* condition, function_ref<Value*()> if_so, function_ref<Value*()> if_not) {
  BasicBlock *const yes = new_block(), *const no = new_block(), *const end = new_block();
  CreateCondBr(condition, yes, no);
  const auto run = [&](BasicBlock* start, function_ref<Value*()> body) {
    SetInsertPoint(start);
    Value* const value = body();
    return std::pair{value, CreateBr(end)->getParent()};
  };
  const std::array ways{run(yes, if_so), run(no, if_not)};
  SetInsertPoint(end);
  if (ways[0].first == nullptr || ways[0].first->getType()->isVoidTy()) return nullptr;
  PHINode* const result = CreatePHI(ways[0].first->getType(), ways.size());
  for (const auto& [value, last] : ways) result->addIncoming(value, last);
  return result;
}

void Lanes::until_done(Value* mask, function_ref<Value*(Value*)> body) {
  BasicBlock *const loop = new_block(), *const end = new_block();
  BasicBlock* const before = CreateBr(loop)->getParent();
  SetInsertPoint(loop);
  PHINode* const left = CreatePHI(mask_type(), 2);
  Value* const still_left = CreateAnd(left, CreateNot(body(left)));
  left->addIncoming(mask, before);
  left->addIncoming(still_left, GetInsertBlock());
  CreateCondBr(CreateIsNull(still_left), end, loop);
  SetInsertPoint(end);
}

void Lanes::for_each(Value* mask, function_ref<void(Value*)> body) {
  until_done(mask, [&](Value* left) {
    body(first_of(left));
    return CreateNeg(left);  // Of the lanes that are left, this holds only the first.
  });
}

/// A vector of odd integers is packed in memory, and would not be an array of them.
Type* Lanes::stored_type(Type* element) {
  return element->isIntegerTy() ? getIntNTy(PowerOf2Ceil(std::max(8U, element->getIntegerBitWidth())))
                                : element;
}

Lanes::Array Lanes::new_array(Type* element) {
  if (arrays_in_use_ == arrays_.size()) {
    arrays_.push_back(new_variable(ArrayType::get(getInt8Ty(), count_ * widest_element_bytes)));
    arrays_.back()->setAlignment(Align{vector_alignment});
  }
  return {arrays_[arrays_in_use_++], element};
}

Lanes::Array Lanes::array_of(Value* vector) {
  const Array array = new_array(vector->getType()->getScalarType());
  CreateAlignedStore(CreateZExt(vector, wide(stored_type(array.element))), array.memory,
                     Align{vector_alignment});
  return array;
}

Value* Lanes::load_lane(const Array& array, Value* lane) {
  Type* const stored = stored_type(array.element);
  return CreateTrunc(CreateLoad(stored, CreateGEP(stored, array.memory, lane)), array.element);
}

void Lanes::store_lane(const Array& array, Value* lane, Value* value) {
  Type* const stored = stored_type(array.element);
  CreateStore(CreateZExt(value, stored), CreateGEP(stored, array.memory, lane));
}

Value* Lanes::load_all(const Array& array) {
  return CreateTrunc(
      CreateAlignedLoad(wide(stored_type(array.element)), array.memory, Align{vector_alignment}),
      wide(array.element));
}

}  // namespace isogrid::cc::compiler
