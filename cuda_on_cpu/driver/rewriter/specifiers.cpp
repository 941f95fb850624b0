#include "rewriter/declarators.hpp"
#include "rewriter/passes.hpp"

namespace isogrid::cc {
namespace {

/// With it, the compiler would keep a value across a barrier, though another thread has written it.
bool is_restrict(const Source& source, int at) {
  return source.is(at, {"__restrict__", "__restrict"}) && source[at + 1] != ">";
}

bool is_in_attribute(const Source& source, int at) {
  const int open = source.enclosing(at);
  return source.is(open, {"(", "["}) && source[open - 1] == source[open];
}

}  // namespace

bool is_cuda_pragma(std::string_view directive) {
  const std::vector<Token> words = lex(directive.substr(1)).tokens;
  if (words.size() < 2 || words[0].text != "pragma") return false;
  const std::string_view name = words[1].text;
  return name == "unroll" || name == "nounroll" || name.starts_with("nv_") || name.starts_with("diag_") ||
         name == "hd_warning_disable";
}

void erase_specifiers(Unit& unit) {
  Source& source = unit.source;
  for (int at = 0; at < source.size(); ++at) {
    if (!source[at].starts_with("__")) continue;
    if (source[at] == "__noinline__") {
      // The standard library uses this word as an attribute's name, so it cannot be a macro.
      if (!is_in_attribute(source, at)) source.replace(at, "__attribute__((noinline))");
    } else if (source.is(at, {"__launch_bounds__", "__cluster_dims__"})) {
      source.erase({at, source.after(at + 1)});
    } else if (is_cuda_specifier(source, at) || is_restrict(source, at)) {
      source.replace(at, "");
    }
  }
  for (const Token& directive : source.directives())
    if (is_cuda_pragma(directive.text)) source.erase(directive);
}

}  // namespace isogrid::cc
