#include "core/text.hpp"
#include "rewriter/declarators.hpp"
#include "rewriter/passes.hpp"

namespace isogrid::cc {
namespace {

/// nvcc also takes `<< <`, as some formatters write it.
bool three_of(const Source& source, int at, std::string_view angle) {
  return source[at] == angle && source[at + 1] == angle && source[at + 2] == angle;
}

bool opens_launch(const Source& source, int at) {
  return three_of(source, at, "<") && source[at - 1] != "operator";
}

/// In `<<<size<A<B<C>>>(), 1>>>(`, the first `>>>(` closes templates. A comparison makes too many seem open,
/// and then the last one is right.
int find_closing(const Source& source, int first) {
  int closing = -1, open_templates = 0;
  for (int at = first;
       at < source.size() && !source.is(at, {";", ")", "]", "}"}) && !opens_launch(source, at);
       at = source.after(at)) {
    if (three_of(source, at, ">") && source[at + 3] == "(") {
      if (open_templates == 0) return at;
      closing = at;
    }
    if (source[at] == "<" && source.is_word(at - 1) && source[at + 1] != "<") ++open_templates;
    if (source[at] == ">" && open_templates > 0) --open_templates;
  }
  return closing;
}

bool is_operand_word(const Source& source, int at) {
  return source.is_word(at) &&
         !source.is(at, {"return", "else", "do", "if", "while", "for", "switch", "constexpr", "case"});
}

/// Whether an expression that a `(` or `[` would continue ends with this token.
bool ends_operand(const Source& source, int at) {
  if (source[at] == ">") return opening_angle(source, at) != at;
  if (source[at] != ")") return source[at] == "]" || is_operand_word(source, at);
  const int before = source.partner(at) - 1;
  return !source.is(before, {"if", "while", "for", "switch", "constexpr"}) && source[at - 1] != "void";
}

/// The first token of the postfix expression that ends before `at`.
int start_of_callee(const Source& source, int at) {
  for (;;) {
    if (source.is(at - 1, {")", "]"})) {
      at = source.partner(at - 1);
      if (ends_operand(source, at - 1)) continue;
      return at;
    }
    if (source[at - 1] == ">") at = opening_angle(source, at - 1);
    if (!is_operand_word(source, at - 1)) return at;
    at -= source[at - 2] == "template" ? 2 : 1;
    if (!source.is(at - 1, {"::", ".", "->"})) return at;
    --at;
    if (source[at] == "::" && !ends_operand(source, at - 1)) return at;
  }
}

}  // namespace

void rewrite_launches(Unit& unit) {
  Source& source = unit.source;
  for (int at = 0; at < source.size(); ++at) {
    if (!opens_launch(source, at)) continue;
    const Span callee{start_of_callee(source, at), at};
    const int closing = find_closing(source, at + 3);
    if (callee.empty() || closing < 0)
      throw source.refusal(at, "a launch is written kernel<<<blocks, threads>>>(arguments)");
    if (const Function* const caller = unit.declarations.around(at);
        caller != nullptr && !caller->also_host) {
      throw source.refusal(
          at, detail::text("device-side launch of ", source.spell(callee),
                           ": isogrid-cc does not support dynamic parallelism; launch it from the host"));
    }

    source.erase({callee.first, at + 3});
    source.replace(at,
                   "(::isogrid::cc::Configuration(::isogrid::cc::Site::here(), "
                   "::isogrid::cc::file_has_per_thread_streams, ");
    source.erase({closing, closing + 3});
    source.replace(closing, "), " + source.spell(callee));
    source.insert_after(source.partner(closing + 3), ")");
    at += 2;
  }
}

}  // namespace isogrid::cc
