#pragma once

// Turns the text of `asm` statements into calls of the functions in isogrid_cc/ptx.

#include <map>

#include "rewriter/ptx_syntax.hpp"

namespace isogrid::cc::ptx {

/// Translates the statements of one file, in their order.
class Translator {
 public:
  /// Returns a C++ block on one line. `operands` are the variables that `%0`, `%1` and so on stand for.
  /// Throws Untranslatable.
  std::string translate(std::string_view text, const Words& operands);

 private:
  /// The registers whose scope outlasts the statement that declares them, as C++.
  std::map<std::string, std::string> lasting_;
};

}  // namespace isogrid::cc::ptx
