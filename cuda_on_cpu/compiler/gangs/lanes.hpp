#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "compiler/ir.hpp"
#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

/// Builds code on vectors that have a lane for each thread of a gang. A *mask* is an integer with a bit for
/// each lane, and *flags* are the same as a vector.
class Lanes : public Builder {
 public:
  /// Starts the function's body.
  Lanes(Function& function, unsigned count, Simd simd);

  unsigned count() const { return count_; }
  Simd simd() const { return simd_; }
  Function& function() const { return *GetInsertBlock()->getParent(); }
  Module& module() const { return *GetInsertBlock()->getModule(); }

  IntegerType* mask_type() { return getIntNTy(count_); }
  FixedVectorType* wide(Type* type) const { return FixedVectorType::get(type, count_); }

  Value* splat(Value* scalar) { return CreateVectorSplat(count_, scalar); }
  /// `base + stride * lane`, of an integer or a pointer.
  Value* ramp(Value* base, std::int64_t stride);
  /// `base + stride * steps`.
  Value* advance(Value* base, Value* steps, std::int64_t stride);

  Value* flags_of(Value* mask) { return CreateBitCast(mask, wide(getInt1Ty())); }
  Value* mask_of(Value* flags) { return CreateBitCast(CreateFreeze(flags), mask_type()); }
  Value* is_full(Value* mask) { return CreateICmpEQ(mask, Constant::getAllOnesValue(mask_type())); }
  Value* blend(Value* mask, Value* chosen, Value* others) {
    return CreateSelect(flags_of(mask), chosen, others);
  }

  // These give a 32-bit number, and take a mask that is not empty.
  Value* first_of(Value* mask);
  Value* last_of(Value* mask);

  BasicBlock* new_block() { return BasicBlock::Create(getContext(), "", &function()); }
  AllocaInst* new_variable(Type* type) const { return add_variable(function(), type); }

  /// Runs one of the two, and gives what that returns, which may be null.
  Value* choose(Value* condition, function_ref<Value*()> if_so, function_ref<Value*()> if_not);

  /// Runs `body` until no lane of the mask, which is not empty, is left. It is given those that are, and
  /// returns the ones that it has dealt with.
  void until_done(Value* mask, function_ref<Value*(Value*)> body);

  /// Runs `body` for the number of each lane of the mask, which is not empty, in rising order.
  void for_each(Value* mask, function_ref<void(Value*)> body);

  /// A vector in memory, where its lanes can be indexed at run time.
  struct Array {
    Value* memory;
    Type* element;
  };

  /// Arrays last until `release_arrays`, and none lasts over a barrier.
  Array new_array(Type* element);
  Array array_of(Value* vector);
  void release_arrays() { arrays_in_use_ = 0; }

  Value* load_lane(const Array& array, Value* lane);
  void store_lane(const Array& array, Value* lane, Value* value);
  Value* load_all(const Array& array);
  Value* lane_of(Value* vector, Value* lane) { return load_lane(array_of(vector), lane); }

 private:
  Type* stored_type(Type* element);

  unsigned count_;
  Simd simd_;
  SmallVector<AllocaInst*> arrays_;
  std::size_t arrays_in_use_ = 0;
};

}  // namespace isogrid::cc::compiler
