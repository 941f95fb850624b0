// `asm("add.s32 %0, %1, 1;" : "=r"(sum) : "r"(x))` becomes, in short,
//
//   ({ auto&& output_0 = (sum); auto operand_1 = input<'r'>(x);
//      Bits operand_0 = 0; operand_0 = add<Modifiers<dot::s32>>(operand_1, 1); output(output_0, operand_0);
//      })
//
// The operands' expressions stay where they are.

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "rewriter/passes.hpp"
#include "rewriter/ptx_translation.hpp"

namespace isogrid::cc {
namespace {

using detail::text;

struct Operand {
  int constraint;  ///< The token before the expression's parentheses.
  std::string letters;
  bool is_output;

  bool has(char letter) const { return letters.find(letter) != std::string::npos; }
  /// An input such as `"0"(x)` is the first value of that output.
  bool is_tied() const { return !is_output && ptx::is_number(letters); }
};

struct Statement {
  Span tokens;
  std::string instructions;
  std::vector<Operand> operands;
};

Statement read_statement(const Source& source, int first, int open) {
  Statement statement{{first, source.after(open)}, {}, {}};
  int colons = 0;
  std::string letters;
  for (int at = open + 1; at < source.partner(open); at = source.after(at)) {
    if (source.is(at, {":", "::"})) colons += static_cast<int>(source[at].size());
    if (source.token(at).kind != Token::Kind::literal) continue;
    (colons == 0 ? statement.instructions : letters) += ptx::text_of_literal(source[at]);
    if (colons > 0 && source[at + 1] == "(")
      statement.operands.push_back({at, std::exchange(letters, ""), colons == 1});
  }
  return statement;
}

/// What each operand is called in the translation.
ptx::Words operand_names(const Statement& statement) {
  ptx::Words names;
  for (const Operand& operand : statement.operands) {
    if (operand.has('C')) throw ptx::Untranslatable{"the constraint \"C\" is not supported by isogrid-cc"};
    names.push_back(text("isogrid_operand_", names.size()));
  }
  return names;
}

char register_letter(const Operand& operand) {
  const std::size_t at = operand.letters.find_first_of("chrlqfd");
  return at != std::string::npos ? operand.letters[at] : 'n';
}

/// Leaves only the operands' expressions, each as the initializer of a variable. Returns the code that goes
/// before and after the instructions.
std::pair<std::string, std::string> bind_operands(Source& source, const Statement& statement) {
  std::string before, after;
  int next = statement.tokens.first;
  for (std::size_t index = 0; index < statement.operands.size(); ++index) {
    const Operand& operand = statement.operands[index];
    const std::string input = text("::isogrid::cc::ptx::input<'", register_letter(operand), "'>");
    const std::string name = text("isogrid_operand_", index), output = text("isogrid_output_", index);
    source.erase({next, operand.constraint});
    source.replace(operand.constraint, operand.is_output
                                           ? text("; auto&& ", output, " =")
                                           : text("; __attribute__((unused)) auto ", name, " = ", input));
    next = source.after(operand.constraint + 1);
    if (operand.is_tied()) before += text("isogrid_operand_", operand.letters, " = ", name, "; ");
    if (!operand.is_output) continue;
    before += text("auto ", name, " = ", input, "(", operand.has('+') ? output : "0", "); ");
    after += text("ptx::output<'", register_letter(operand), "'>(", output, ", ", name, "); ");
  }
  source.erase({next, statement.tokens.end});
  return {before, after};
}

std::string as_literal(std::string message) {
  std::ranges::replace_if(
      message, [](char letter) { return letter == '"' || letter == '\\' || letter < ' '; }, '\'');
  return text('"', message, '"');
}

std::string instructions_of(const Statement& statement, ptx::Translator& translator) {
  try {
    if (ptx::split_into_words(statement.instructions).empty())
      return R"(__asm__ volatile("" ::: "memory"); )";
    return translator.translate(statement.instructions, operand_names(statement));
  } catch (const ptx::Untranslatable& reason) {
    return text("::isogrid::cc::refuse_ptx(", as_literal(reason.what()), "); ");
  }
}

}  // namespace

void translate_inline_ptx(Unit& unit) {
  Source& source = unit.source;
  const bool is_host = unit.options.side == Side::host;
  ptx::Translator translator;
  for (int at = 0; at < source.size(); ++at) {
    if (!source.is(at, {"asm", "__asm__", "__asm"})) continue;
    const Function* const function = unit.declarations.around(at);
    int open = at + 1;
    while (source.is_word(open)) ++open;
    if (function == nullptr || source[open] != "(" || (function->also_host && is_host)) continue;

    const Statement statement = read_statement(source, at, open);
    const auto [before, after] = bind_operands(source, statement);
    source.generate_before(at, at, "({ static_cast<void>(0)");
    source.generate_before(
        statement.tokens.end - 1, at,
        text("; namespace ptx = ::isogrid::cc::ptx; ", before,
             is_host ? "" : instructions_of(statement, translator), after, " static_cast<void>(0); })"));
  }
}

}  // namespace isogrid::cc
