#include "pipeline/formula/promotion.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace isogrid::detail {

namespace {

DType common_type(const Formula& formula, std::span<const Operand> operands) {
  std::optional<DType> common;
  for (const Operand& operand : operands) {
    const DType type = formula.type_of(operand.term);
    if (!operand.is_literal)
      common = common.value_or(type) == type ? type : widened(common.value_or(type), type);
  }
  DType type = common.value_or(DType::int32);
  for (const Operand& operand : operands) {
    if (!operand.is_literal || is_floating(type)) continue;
    const Scalar& literal = formula.constants[formula.terms[operand.term].place];
    if (is_floating(literal.type))
      type = DType::float32;
    else if (type == DType::boolean || literal.cast(type).as<Index>() != literal.as<Index>())
      type = widened(type, literal.type);
  }
  // A 16-bit float is only for storage.
  return is_floating(type) ? widened(type) : type;
}

DType working_type(Primitive primitive, DType common) {
  if (loop_of(primitive, DType::int32) == nullptr)
    return common == DType::float64 && loop_of(primitive, common) != nullptr ? common : DType::float32;
  const bool may_outgrow = primitive <= Primitive::abs || primitive == Primitive::shift_left;
  return may_outgrow ? widened(common) : common;
}

Operand call_primitive(Formula& formula, Primitive primitive, std::vector<Operand> operands) {
  const std::span alike = std::span{operands}.subspan(primitive == Primitive::select ? 1 : 0);
  const DType type = working_type(primitive, common_type(formula, alike));
  if (is_floating(type) && loop_of(primitive, type) == nullptr)
    throw TypeError{text("map: ", primitive_names[static_cast<int>(primitive)].name,
                         " takes integers, but gets ", name_of(type), "; cast first")};
  for (Operand& operand : alike) operand.term = formula.cast(operand.term, type);
  if (primitive == Primitive::select) operands[0].term = formula.cast(operands[0].term, DType::boolean);
  operands.resize(3, {-1});
  return {formula.apply(primitive, operands[0].term, operands[1].term, operands[2].term)};
}

}  // namespace

void make_alike(Formula& formula, std::span<Operand> operands) {
  const auto differs = [&](const Operand& operand) {
    return operand.is_literal || formula.type_of(operand.term) != formula.type_of(operands[0].term);
  };
  if (std::ranges::none_of(operands, differs)) return;
  const DType type = common_type(formula, operands);
  for (Operand& operand : operands) operand = {formula.cast(operand.term, type)};
}

Operand call_function(Formula& formula, std::string_view name, std::vector<Operand> operands) {
  if (name.starts_with("greater") && operands.size() == 2) {
    name = name == "greater_equal" ? "less_equal" : "less";
    std::swap(operands[0], operands[1]);
  }
  if (name == "clamp" && operands.size() == 3)
    return call_primitive(formula, Primitive::min,
                          {call_primitive(formula, Primitive::max, {operands[0], operands[1]}), operands[2]});
  if (name == "where") name = "select";
  for (const PrimitiveName& known : primitive_names)
    if (known.name == name && known.operands == std::ssize(operands))
      return call_primitive(formula, static_cast<Primitive>(&known - primitive_names), std::move(operands));
  for (int place = 0; place < dtype_count && operands.size() == 1; ++place)
    if (const auto type = static_cast<DType>(place); name == name_of(type) && type != DType::uint64)
      return {formula.cast(operands[0].term, type)};
  throw ValueError{text("map: there is no function '", name, "' of ", operands.size(), " operands")};
}

}  // namespace isogrid::detail
