#include "compiler/gangs/values.hpp"

namespace isogrid::cc::compiler {
namespace {

/// Empty for a scalar.
SmallVector<Type*> members_of(Type* type) {
  SmallVector<Type*> members{type->subtypes()};
  if (const auto* const array = dyn_cast<ArrayType>(type))
    members.assign(array->getNumElements(), array->getElementType());
  if (const auto* const vector = dyn_cast<FixedVectorType>(type))
    members.assign(vector->getNumElements(), vector->getElementType());
  return members;
}

bool is_leaf(const Type* type) { return !type->isAggregateType() && !type->isVectorTy(); }

}  // namespace

// NOLINTBEGIN(misc-no-recursion): types nest
SmallVector<Type*, 1> leaf_types(Type* type) {
  if (is_leaf(type)) return {type};
  SmallVector<Type*, 1> types;
  for (Type* member : members_of(type)) types.append(leaf_types(member));
  return types;
}

Leaves split_into_leaves(Builder& builder, Value* value) {
  if (is_leaf(value->getType())) return {value};
  Leaves leaves;
  for (unsigned at = 0, count = members_of(value->getType()).size(); at < count; ++at) {
    leaves.append(split_into_leaves(builder, value->getType()->isVectorTy()
                                                 ? builder.CreateExtractElement(value, at)
                                                 : builder.CreateExtractValue(value, at)));
  }
  return leaves;
}

Value* join_leaves(Builder& builder, Type* type, ArrayRef<Value*> leaves) {
  if (is_leaf(type)) return leaves.front();
  Value* whole = PoisonValue::get(type);
  unsigned at = 0;
  for (Type* member : members_of(type)) {
    Value* const part = join_leaves(builder, member, leaves);
    leaves = leaves.drop_front(leaf_types(member).size());
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part, at)
                               : builder.CreateInsertValue(whole, part, at);
    ++at;
  }
  return whole;
}
// NOLINTEND(misc-no-recursion)

Values::Values(Function& gang, const Shapes& shapes, Lanes& lanes) : shapes_(shapes), lanes_(lanes) {
  for (const Argument& argument : gang.args())
    set_base(&argument, lanes.function().getArg(argument.getArgNo()));
  set_base(parameter(gang, Parameter::lane), lanes.getInt32(0));
}

Leaves Values::leaves(Value* value) const {
  const Shape shape = shapes_.of(value);
  if (shape.needs_vector()) return leaves_.lookup(value);
  Leaves leaves = split_into_leaves(lanes_, base(value));
  for (Value*& leaf : leaves) leaf = lanes_.ramp(leaf, shape.stride);
  return leaves;
}

}  // namespace isogrid::cc::compiler
