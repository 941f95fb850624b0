#pragma once

// The table of PTX's instructions and special registers. What each does is in isogrid_cc/ptx.

#include <optional>

#include "rewriter/ptx_syntax.hpp"

namespace isogrid::cc::ptx {

/// What an instruction's operands are.
enum class Layout {
  result_first,
  sources_only,
  video,  ///< As `result_first`, but an operand may select bytes or halves of its register.
};

/// An instruction's name, read with the table.
struct Opcode {
  std::string function;  ///< Empty if it has no effect here.
  Words modifiers;       ///< Only those that matter.
  Layout layout;
  std::size_t fewest_operands;
  std::size_t most_operands;
  bool has_cache_policy;  ///< It is the last operand, and does not count.

  bool has(std::string_view modifier) const;
};

/// Throws Untranslatable for an instruction or a modifier that the table lacks.
Opcode look_up_opcode(const std::string& name);

/// The expression for a name such as `%laneid` or `%tid.x`.
std::optional<std::string> special_register(std::string_view name);

}  // namespace isogrid::cc::ptx
