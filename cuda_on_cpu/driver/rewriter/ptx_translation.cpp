#include "rewriter/ptx_translation.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include "core/text.hpp"
#include "rewriter/ptx_instructions.hpp"

namespace isogrid::cc::ptx {
namespace {

using detail::text;
using Names = std::map<std::string, std::string>;
using Run = std::span<const std::string>;

constexpr std::size_t most_registers_in_a_range = 4096;

std::string joined(const Words& items, std::string_view separator = ", ") {
  std::string list;
  for (const std::string& item : items) list.append(list.empty() ? "" : separator).append(item);
  return list;
}

/// Splits at the separators that are outside braces and brackets.
std::vector<Run> split_list(Run words, std::string_view separator = ",") {
  std::vector<Run> items;
  int depth = 0;
  for (std::size_t first = 0, at = 0; !words.empty() && at <= words.size(); ++at) {
    if (at == words.size() || (depth == 0 && words[at] == separator)) {
      if (at == first) throw Untranslatable{"an operand is missing"};
      items.push_back(words.subspan(first, at - first));
      first = at + 1;
    } else if (words[at] == "{" || words[at] == "[") {
      ++depth;
    } else if (words[at] == "}" || words[at] == "]") {
      --depth;
    }
  }
  return items;
}

bool is_enclosed(Run words, std::string_view open, std::string_view close) {
  return words.size() > 2 && words.front() == open && words.back() == close;
}

Run inside(Run words) { return words.subspan(1, words.size() - 2); }

/// The number that all of the text is, or else the largest.
std::size_t index_in(const std::string& digits) {
  std::size_t index = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, index);
  return error == std::errc{} && stop == end ? index : ~std::size_t{0};
}

/// One `asm` statement. All its registers and labels are declared first, so that no jump passes one by.
class Translation {
 public:
  Translation(std::string_view source, const Words& operands, Names& lasting)
      : words_(split_into_words(source)), operands_(operands), lasting_(lasting) {}

  std::string run() {
    open_scope();
    while (at_ < words_.size()) translate_next();
    return text("{ ", labels_, registers_, code_, "}");
  }

 private:
  struct Scope {
    Names registers;
    Names labels;
    bool is_closed;  ///< Within this statement.
  };

  void translate_next() {
    const std::string& word = words_[at_];
    if (word == "{" || word == "}" || word == ";") {
      ++at_;
      if (word == "{") open_scope();
      if (word == "}") close_scope();
    } else if (is_label(at_)) {
      code_ += label(word) + ":; ";
      at_ += 2;
    } else {
      const auto first = words_.begin() + static_cast<std::ptrdiff_t>(at_);
      const Run statement{first, std::find(first, words_.end(), ";")};
      at_ += statement.size();
      word.starts_with('.') ? declare(statement) : guard_and_execute(statement);
    }
  }

  bool is_label(std::size_t at) const {
    return at + 1 < words_.size() && is_name(words_[at]) && words_[at + 1] == ":";
  }

  /// A branch may come before its label.
  void open_scope() {
    Scope scope{};
    int depth = 0;
    for (std::size_t at = at_; at < words_.size() && depth >= 0; ++at) {
      if (words_[at] == "{") ++depth;
      if (words_[at] == "}") --depth;
      if (depth != 0 || !is_label(at)) continue;
      const std::string name = text("isogrid_label_", at);
      if (!scope.labels.emplace(words_[at], name).second)
        throw Untranslatable{text("the label ", words_[at], " is defined twice")};
      labels_ += text("__label__ ", name, "; ");
    }
    scope.is_closed = depth < 0 && !scopes_.empty();
    scopes_.push_back(std::move(scope));
  }

  /// The brace may belong to an earlier statement.
  void close_scope() {
    scopes_.pop_back();
    if (scopes_.empty()) open_scope();
  }

  void declare(Run statement) {
    if (statement[0] == ".pragma") return;
    const auto first_name = std::ranges::find_if(statement, is_name);
    const std::string type = joined({statement.begin(), first_name}, "");
    if (!type.starts_with(".reg.") || type.find(".v") != std::string::npos)
      throw Untranslatable{text("the directive ", type, " is not supported by isogrid-cc")};
    for (const Run item : split_list({first_name, statement.end()})) {
      const bool is_range =
          item.size() == 4 && item[1] == "<" && index_in(item[2]) <= most_registers_in_a_range;
      if (item.size() == 1)
        add_register(item[0], type);
      else if (!is_range)
        throw Untranslatable{text("the declaration of ", item[0], " is not understood")};
      for (std::size_t index = 0; is_range && index < index_in(item[2]); ++index)
        add_register(text(item[0], index), type);
    }
  }

  void add_register(const std::string& name, const std::string& type) {
    std::string_view kind = type.ends_with("128") ? "ptx::Bits128" : "ptx::Bits";
    if (type.ends_with("pred")) kind = "bool";
    if (scopes_.back().is_closed) {
      const std::string variable = text("isogrid_register_", register_count_++);
      registers_ += text(kind, ' ', variable, " = 0; ");
      scopes_.back().registers[name] = variable;
    } else {
      // Another function may have used the name for another kind.
      const std::string fresh = text("ptx::lasting<", kind, ", ", lasting_.size(), ">()");
      lasting_[name] = lasting_.emplace(text(kind, ' ', name), fresh).first->second;
    }
  }

  /// In the innermost scope that has the name.
  const std::string* find(Names Scope::* kind, const std::string& name) const {
    const std::string* innermost = nullptr;
    for (const Scope& scope : scopes_)
      if (const auto found = (scope.*kind).find(name); found != (scope.*kind).end())
        innermost = &found->second;
    return innermost;
  }

  std::string label(const std::string& name) const {
    if (const std::string* const found = find(&Scope::labels, name)) return *found;
    throw Untranslatable{text("the label ", name, " is not in this asm statement")};
  }

  std::string variable(const std::string& name) const {
    if (name.starts_with('%') && index_in(name.substr(1)) < operands_.size())
      return operands_[index_in(name.substr(1))];
    if (const std::string* const found = find(&Scope::registers, name)) return *found;
    if (const auto found = lasting_.find(name); found != lasting_.end()) return found->second;
    throw Untranslatable{text(name, " is neither an operand nor a register that isogrid-cc knows")};
  }

  /// A register, or an expression of constants, or an address.
  std::string value(Run words) const {
    Words terms;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const std::string& word = words[at];
      const bool is_sign = at == 0 && word == "-" && words.size() == 2 && is_number(words[1]);
      if (is_sign || is_number(word))
        terms.push_back(bits_of_number(words[is_sign ? ++at : at], is_sign, takes_doubles_));
      else if (is_name(word))
        terms.push_back(special_register(word).value_or(""));
      else if (std::string_view{"+ - * / ~ ! & | ^ ( ) << >>"}.find(word) != std::string_view::npos)
        terms.push_back(word);
      else
        throw Untranslatable{text("'", word, "' is not understood")};
      if (terms.back().empty()) terms.back() = variable(word);
    }
    if (std::ranges::count(words, "(") != std::ranges::count(words, ")"))
      throw Untranslatable{"a parenthesis is not closed"};
    return joined(terms, " ");
  }

  std::string source(Run words) const {
    if (is_enclosed(words, "[", "]")) return value(inside(words));
    if (!is_enclosed(words, "{", "}")) return value(words);
    Words elements;
    for (const Run element : split_list(inside(words))) elements.push_back(value(element));
    return elements.size() == 1 ? elements[0] : text("ptx::vector_of(", joined(elements), ")");
  }

  /// `.b3210` becomes `8, 4, 0x3210`: the bits of each part, their count, and their places.
  static std::string selector(const std::string& name) {
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos) return "32, 0, 0";
    const std::string places = name.substr(std::min(dot + 2, name.size()));
    if (places.size() > 4 || index_in(places) > 7777)
      throw Untranslatable{text("the selector of ", name, " is not understood")};
    return text(name[dot + 1] == 'b' ? 8 : 16, ", ", places.size(), ", 0x", places);
  }

  static std::string without_selector(const std::string& name) { return name.substr(0, name.find('.')); }

  std::string video_source(Run words) const {
    const bool names_register = is_name(words.back());
    const std::string bits = names_register ? variable(without_selector(words.back())) : value(words);
    return text("ptx::Selection{static_cast<ptx::Bits>(", bits, "), ",
                selector(names_register ? words.back() : ""), ", ",
                names_register && words[0] == "-" ? "true" : "false", "}");
  }

  void guard_and_execute(Run statement) {
    if (statement[0] == "@") {
      const std::size_t length = statement.size() > 1 && statement[1] == "!" ? 2 : 1;
      if (statement.size() < length + 2) throw Untranslatable{"a predicate guards no instruction"};
      code_ += text("if (", value(statement.subspan(1, length)), ") ");
      statement = statement.subspan(1 + length);
    }
    std::string name = statement[0];
    for (statement = statement.subspan(1); !statement.empty() && statement[0].starts_with('.');
         statement = statement.subspan(1))
      name += statement[0];
    if ((name == "bra" || name == "bra.uni") && statement.size() == 1)
      code_ += text("goto ", label(statement[0]), "; ");
    else
      code_ += text("{ ", instruction(name, statement), "} ");
  }

  std::string instruction(const std::string& name, Run words) {
    Opcode opcode = look_up_opcode(name);
    std::vector<Run> operands = split_list(words);
    if (opcode.has_cache_policy && !operands.empty()) operands.pop_back();
    if (operands.size() < opcode.fewest_operands || operands.size() > opcode.most_operands)
      throw Untranslatable{text(name, " with ", operands.size(), " operands is not supported by isogrid-cc")};
    if (opcode.function.empty()) return "";
    takes_doubles_ = opcode.function == "cvt" ? name.ends_with("64") : opcode.has("f64") || opcode.has("b64");

    Words arguments;
    if (opcode.layout == Layout::sources_only) {
      for (const Run operand : operands) arguments.push_back(source(operand));
      return call(opcode, arguments) + "; ";
    }
    const bool is_video = opcode.layout == Layout::video;
    if (is_video) arguments.push_back(text("ptx::Selection{0, ", selector(operands[0].back()), ", false}"));
    for (const Run operand : std::span{operands}.subspan(1))
      arguments.push_back(is_video ? video_source(operand) : source(operand));

    const std::vector<Run> results =
        is_enclosed(operands[0], "{", "}") ? split_list(inside(operands[0])) : split_list(operands[0], "|");
    if (opcode.function == "mov" && results.size() > 1) {
      opcode.function = "unpack";
      opcode.modifiers.emplace_back(results.size() == 2 ? "v2" : "v4");
    }
    return text("const auto isogrid_result = ", call(opcode, arguments), "; ", assignments(results));
  }

  static std::string call(const Opcode& opcode, const Words& arguments) {
    Words modifiers;
    for (const std::string& modifier : opcode.modifiers) modifiers.push_back("ptx::dot::" + modifier);
    return text("ptx::", opcode.function, "<ptx::Modifiers<", joined(modifiers), ">>(", joined(arguments),
                ")");
  }

  std::string assignments(const std::vector<Run>& results) const {
    std::string code;
    for (std::size_t at = 0; at < results.size(); ++at) {
      if (results[at].size() != 1) throw Untranslatable{"a result must be a register"};
      if (results[at][0] != "_")
        code +=
            text(variable(without_selector(results[at][0])), " = ptx::element(isogrid_result, ", at, "); ");
    }
    return code;
  }

  Words words_;
  std::size_t at_ = 0;
  const Words& operands_;
  Names& lasting_;
  std::vector<Scope> scopes_;
  int register_count_ = 0;
  bool takes_doubles_ = false;  ///< Of the present instruction's constants.
  std::string labels_, registers_, code_;
};

}  // namespace

std::string Translator::translate(std::string_view text, const Words& operands) {
  return Translation{text, operands, lasting_}.run();
}

}  // namespace isogrid::cc::ptx
