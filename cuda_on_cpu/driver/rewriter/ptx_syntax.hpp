#pragma once

// The words of inline PTX.

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace isogrid::cc::ptx {

/// Its message names what cannot be translated.
struct Untranslatable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Words = std::vector<std::string>;

/// The text that a C++ string literal stands for.
std::string text_of_literal(std::string_view literal);

/// Splits an `asm` statement's text into names, numbers and punctuation, and drops its comments. A name keeps
/// its dots, as in `ld.shared::cta.u32` and `%tid.x`.
Words split_into_words(std::string_view text);

/// The parts between these separators.
Words split(std::string_view text, char separator);

bool is_name(std::string_view word);
bool is_number(std::string_view word);

/// The C++ constant for a number's bits. A float gets 32 of them, or 64 with `as_double`.
std::string bits_of_number(const std::string& number, bool negated, bool as_double);

}  // namespace isogrid::cc::ptx
