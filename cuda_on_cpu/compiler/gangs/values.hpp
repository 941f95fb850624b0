#pragma once

#include "compiler/gangs/lanes.hpp"
#include "compiler/gangs/shapes.hpp"

namespace isogrid::cc::compiler {

/// A struct or a short vector is kept as its scalars, its *leaves*, each in a vector of its own.
using Leaves = SmallVector<Value*, 1>;

SmallVector<Type*, 1> leaf_types(Type* type);
Leaves split_into_leaves(Builder& builder, Value* value);
Value* join_leaves(Builder& builder, Type* type, ArrayRef<Value*> leaves);

/// What stands for each value of a gang function in its vector code.
class Values {
 public:
  Values(Function& gang, const Shapes& shapes, Lanes& lanes);

  const Shapes& shapes() const { return shapes_; }
  Lanes& lanes() const { return lanes_; }

  /// Of a value that is not varying.
  Value* base(Value* value) const { return isa<Instruction, Argument>(value) ? bases_.lookup(value) : value; }

  /// Vectors are made from a base where they are used, so that none has to be kept over a barrier.
  Leaves leaves(Value* value) const;
  Value* vector(Value* value) const { return leaves(value).front(); }

  void set_base(const Value* value, Value* base) { bases_[value] = base; }
  void set_leaves(const Value* value, Leaves leaves) { leaves_[value] = std::move(leaves); }

 private:
  const Shapes& shapes_;
  Lanes& lanes_;
  DenseMap<const Value*, Value*> bases_;
  DenseMap<const Value*, Leaves> leaves_;
};

}  // namespace isogrid::cc::compiler
