// Reads the text of a `map`, which has a line for each number of channels that it takes:
//
//   line = names "->" { name "=" expression ";" } expression { "," expression }
//
// Expressions are Python's, as far as they have numbers, names, calls and operators.

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <ranges>

#include "core/text.hpp"
#include "pipeline/formula/promotion.hpp"

namespace isogrid::detail {

namespace {

struct Infix {
  std::string_view sign, function;
  int precedence;
};

constexpr int precedence_of_prefix = 8;

/// A sign comes before any shorter one that it starts with.
constexpr Infix infixes[] = {{"**", "pow", 9},         {"//", "floor_divide", 7}, {"<<", "shift_left", 5},
                             {">>", "shift_right", 5}, {"<=", "less_equal", 1},   {">=", "greater_equal", 1},
                             {"==", "equal", 1},       {"!=", "not_equal", 1},    {"<", "less", 1},
                             {">", "greater", 1},      {"|", "bit_or", 2},        {"^", "bit_xor", 3},
                             {"&", "bit_and", 4},      {"+", "add", 6},           {"-", "subtract", 6},
                             {"*", "multiply", 7},     {"/", "divide", 7},        {"%", "modulo", 7}};

constexpr int deepest_nesting = 200;
constexpr std::size_t most_terms = 1 << 16;

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

class Line {
 public:
  explicit Line(std::string_view source) : source_{source}, rest_{source} {
    do {
      parameters_.push_back(name());
    } while (take(","));
    expect("->");
    body_ = rest_;
  }

  int channels() const { return static_cast<int>(parameters_.size()); }

  /// Its results for the planes from `first` on.
  std::vector<Operand> evaluate(Formula& formula, int first) {
    formula_ = &formula;
    rest_ = body_;
    for (int i = 0; i < channels(); ++i) values_[parameters_[i]] = {formula.input(first + i)};
    while (rest_.find(';') != std::string_view::npos) {
      const std::string_view assigned = name();
      expect("=");
      const Operand value = expression(0, 0);
      values_[assigned] = value;
      expect(";");
    }
    std::vector<Operand> results = expressions(0);
    if (!skip_spaces().empty()) refuse("an operator");
    make_alike(formula, results);
    return results;
  }

 private:
  [[noreturn]] void refuse(std::string_view expected) const {
    throw ValueError{text("map: expected ", expected, " at column ", source_.size() - rest_.size() + 1,
                          " of \"", source_.substr(0, 200), R"("; a formula reads like "v -> v / 255")")};
  }

  std::string_view& skip_spaces() {
    return rest_ = rest_.substr(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  }

  bool take(std::string_view sign) {
    if (!skip_spaces().starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  void expect(std::string_view sign) {
    if (!take(sign)) refuse(text('\'', sign, '\''));
  }

  std::string_view name() {
    skip_spaces();
    const std::string_view found{rest_.begin(), std::ranges::find_if_not(rest_, is_in_name)};
    if (found.empty()) refuse("a name or a number");
    rest_.remove_prefix(found.size());
    return found;
  }

  /// With its sign. Each place in the text is one constant, for all the channels.
  std::optional<Operand> literal() {
    const char *const first = skip_spaces().data(), *const end = first + rest_.size();
    double real = 0;
    std::int64_t whole = 0;
    const auto [after, error] = std::from_chars(first, end, real);
    if (error != std::errc{} || (after != end && is_in_name(*after))) return std::nullopt;
    const std::string_view before = std::exchange(rest_, {after, end});
    // A power binds more tightly than a sign.
    if (*first == '-' && skip_spaces().starts_with("**")) {
      rest_ = before;
      return std::nullopt;
    }
    const auto [known, is_new] = literals_.try_emplace(first);
    if (is_new) {
      const std::from_chars_result as_integer = std::from_chars(first, end, whole);
      Scalar number =
          as_integer.ptr == after && as_integer.ec == std::errc{} ? Scalar::of(whole) : Scalar::of(real);
      if (number.type == DType::int64 && number.as<int>() == whole) number = number.cast(DType::int32);
      known->second = formula_->constant(number);
    }
    return Operand{known->second, true};
  }

  // NOLINTBEGIN(misc-no-recursion): `deepest_nesting` bounds it
  std::vector<Operand> expressions(int depth) {
    std::vector<Operand> all;
    do {
      all.push_back(expression(0, depth));
    } while (take(","));
    return all;
  }

  Operand primary(int depth) {
    if (const std::optional<Operand> number = literal()) return *number;
    if (take("-")) return call_function(*formula_, "negative", {expression(precedence_of_prefix, depth)});
    if (take("~")) return call_function(*formula_, "invert", {expression(precedence_of_prefix, depth)});
    if (take("(")) {
      const Operand inner = expression(0, depth);
      expect(")");
      return inner;
    }
    const std::string_view named = name();
    if (take("(")) {
      std::vector<Operand> operands = expressions(depth);
      expect(")");
      return call_function(*formula_, named, std::move(operands));
    }
    if (!values_.contains(named)) values_[named] = {formula_->position(named)};
    if (values_[named].term < 0) throw ValueError{text("map: the formula has no value named '", named, "'")};
    return values_[named];
  }

  /// As far as its operators bind more tightly than `weakest`.
  Operand expression(int weakest, int depth) {
    if (depth > deepest_nesting || formula_->terms.size() > most_terms)
      throw ValueError{
          text("map: a formula may nest ", deepest_nesting, " deep, and have ", most_terms, " terms")};
    Operand left = primary(depth + 1);
    while (true) {
      const Infix* const infix = std::ranges::find_if(
          infixes, [&](const Infix& each) { return skip_spaces().starts_with(each.sign); });
      if (infix == std::end(infixes) || infix->precedence <= weakest) return left;
      take(infix->sign);
      left = call_function(*formula_, infix->function,
                           {left, expression(min(infix->precedence, precedence_of_prefix), depth + 1)});
    }
  }
  // NOLINTEND(misc-no-recursion)

  std::string_view source_, rest_, body_;
  std::vector<std::string_view> parameters_;
  Formula* formula_ = nullptr;
  std::map<std::string_view, Operand> values_;
  std::map<const char*, TermId> literals_;
};

std::vector<Line> lines_of(std::string_view source) {
  std::vector<Line> lines;
  for (source = without_byte_order_mark(source); !source.empty();) {
    const std::string_view line = source.substr(0, source.find('\n'));
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) lines.emplace_back(line);
    source.remove_prefix(std::min(line.size() + 1, source.size()));
  }
  return lines;
}

}  // namespace

std::vector<int> channels_of_formula(std::string_view source) {
  std::vector<int> channels;
  for (const Line& line : lines_of(source)) channels.push_back(line.channels());
  return channels;
}

bool parse_formula(std::string_view source, bool per_pixel, Formula& formula) {
  std::vector<Line> lines = lines_of(source);
  const int channels = formula.takes().channels;
  const auto line = std::ranges::find(lines, per_pixel ? channels : 1, &Line::channels);
  if (line == lines.end()) return false;
  for (int first = 0; first < channels; first += line->channels()) {
    const std::vector<Operand> results = line->evaluate(formula, first);
    if (!per_pixel && results.size() > 1)
      throw ValueError{
          text("map: a function of one channel gives ", results.size(), " values; give per=\"pixel\"")};
    for (const Operand& result : results) formula.outputs.push_back(result.term);
  }
  return true;
}

}  // namespace isogrid::detail
