#pragma once

#include <span>

#include "pipeline/formula/formula.hpp"

// The types in which the functions of a `map` work. docs/pipelines.md has the rules.
namespace isogrid::detail {

struct Operand {
  TermId term;
  bool is_literal = false;  ///< It takes the type of what stands beside it, if that can hold it.
};

/// Converts the operands to the type that they have in common.
void make_alike(Formula& formula, std::span<Operand> operands);

/// A primitive, `greater`, `greater_equal`, `clamp` or the name of a type. Throws ValueError for any other
/// name or number of operands, and TypeError for operands that it cannot take.
Operand call_function(Formula& formula, std::string_view name, std::vector<Operand> operands);

}  // namespace isogrid::detail
