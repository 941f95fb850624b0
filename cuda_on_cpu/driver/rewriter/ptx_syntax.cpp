#include "rewriter/ptx_syntax.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "core/text.hpp"

namespace isogrid::cc::ptx {
namespace {

using detail::text;

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view{"_$%."}.find(letter) != std::string_view::npos;
}

bool has_radix(std::string_view number, std::string_view letters) {
  return number.size() > 2 && number[0] == '0' && letters.find(number[1]) != std::string_view::npos;
}

/// Takes a name or a number off the front. `%%` is one percent sign, and `%=` only makes labels unique.
std::string take_word(std::string_view& rest) {
  std::string word;
  while (!rest.empty()) {
    const bool is_sign_of_exponent = is_number(word) && !has_radix(word, "xXfFdD") &&
                                     (word.back() == 'e' || word.back() == 'E') &&
                                     (rest[0] == '-' || rest[0] == '+');
    if (rest.starts_with("%%") || rest.starts_with("%=") || rest.starts_with("::")) {
      word += rest.starts_with("::") ? "::" : "%";
      rest.remove_prefix(2);
    } else if (is_in_name(rest[0]) || is_sign_of_exponent) {
      word += rest[0];
      rest.remove_prefix(1);
    } else {
      break;
    }
  }
  return word;
}

void skip_past(std::string_view& rest, std::string_view end) {
  const std::size_t found = rest.find(end);
  rest.remove_prefix(found == std::string_view::npos ? rest.size() : found + end.size());
}

template <class Number, class... Base>
Number parsed(const std::string& number, std::size_t first, Base... base) {
  Number value{};
  const char* const end = number.data() + number.size() - (number.ends_with('U') ? 1 : 0);
  const auto [stop, error] = std::from_chars(number.data() + first, end, value, base...);
  if (error != std::errc{} || stop != end) throw Untranslatable{text("'", number, "' is no number")};
  return value;
}

std::uint64_t integer_of(const std::string& number) {
  if (has_radix(number, "xX")) return parsed<std::uint64_t>(number, 2, 16);
  if (has_radix(number, "bB")) return parsed<std::uint64_t>(number, 2, 2);
  return parsed<std::uint64_t>(number, 0, number[0] == '0' ? 8 : 10);
}

std::uint64_t float_bits_of(const std::string& number, bool as_double) {
  if (has_radix(number, "fF")) {
    const auto bits = parsed<std::uint32_t>(number, 2, 16);
    return as_double ? std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(bits)}) : bits;
  }
  const double value = has_radix(number, "dD") ? std::bit_cast<double>(parsed<std::uint64_t>(number, 2, 16))
                                               : parsed<double>(number, 0);
  return as_double ? std::bit_cast<std::uint64_t>(value)
                   : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace

std::string text_of_literal(std::string_view literal) {
  const std::size_t open = literal.find('"');
  if (open == std::string_view::npos || literal.size() < open + 2) return "";
  if (open > 0 && literal[open - 1] == 'R') {
    const std::size_t first = literal.find('(') + 1;
    return std::string{literal.substr(first, literal.rfind(')') - first)};
  }
  std::string meant;
  for (std::size_t at = open + 1; at + 1 < literal.size(); ++at) {
    const bool is_escape = literal[at] == '\\';
    const char letter = literal[is_escape ? ++at : at];
    meant += is_escape && letter == 'n' ? '\n' : letter;
    if (is_escape && std::string_view{"trvf"}.find(letter) != std::string_view::npos) meant.back() = ' ';
  }
  return meant;
}

Words split_into_words(std::string_view text) {
  Words words;
  while (!text.empty()) {
    if (text.starts_with("//") || text.starts_with("/*")) {
      skip_past(text, text[1] == '/' ? "\n" : "*/");
    } else if (is_in_name(text[0])) {
      words.push_back(take_word(text));
    } else {
      const std::size_t length = text.starts_with("<<") || text.starts_with(">>") ? 2 : 1;
      if (std::isspace(static_cast<unsigned char>(text[0])) == 0) words.emplace_back(text.substr(0, length));
      text.remove_prefix(length);
    }
  }
  return words;
}

Words split(std::string_view text, char separator) {
  Words parts;
  for (std::size_t first = 0; first < text.size();) {
    const std::size_t end = std::min(text.find(separator, first), text.size());
    if (end > first) parts.emplace_back(text.substr(first, end - first));
    first = end + 1;
  }
  return parts;
}

bool is_number(std::string_view word) { return !word.empty() && is_digit(word[0]); }

bool is_name(std::string_view word) {
  return !word.empty() && is_in_name(word[0]) && word[0] != '.' && !is_number(word);
}

std::string bits_of_number(const std::string& number, bool negated, bool as_double) {
  const bool is_float = has_radix(number, "fFdD") ||
                        (!has_radix(number, "xX") && number.find_first_of(".eE") != std::string::npos);
  if (!is_float) return text(negated ? "-" : "", "static_cast<long long>(", integer_of(number), "ULL)");
  const std::uint64_t sign = std::uint64_t{negated ? 1U : 0U} << (as_double ? 63U : 31U);
  return text(float_bits_of(number, as_double) ^ sign, "ULL");
}

}  // namespace isogrid::cc::ptx
