#pragma once

#include <algorithm>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "refusal.hpp"
#include "rewriter/lexer.hpp"

namespace isogrid::cc {

/// Tokens from `first` up to, but not including, `end`.
struct Span {
  int first = 0;
  int end = 0;

  bool empty() const { return first >= end; }
  bool holds(int token) const { return first <= token && token < end; }
};

using Spellings = std::initializer_list<std::string_view>;

/// A preprocessed file as tokens, and the edits to it. Reading sees no edit. Any index may be used: one that
/// is out of range has an empty token. The text must outlive this.
class Source {
 public:
  /// Throws Refusal if brackets do not match.
  explicit Source(std::string_view text);

  int size() const { return static_cast<int>(lexed_.tokens.size()); }
  const Token& token(int at) const { return Span{0, size()}.holds(at) ? lexed_.tokens[at] : none_; }
  std::string_view operator[](int at) const { return token(at).text; }
  bool is(int at, Spellings any) const { return std::ranges::find(any, (*this)[at]) != any.end(); }
  bool is_word(int at) const { return token(at).kind == Token::Kind::word; }
  bool touches_next(int at) const { return (*this)[at].end() == (*this)[at + 1].begin(); }

  /// The other one of a pair of (), [] or {}; for any other token, itself.
  int partner(int at) const { return Span{0, size()}.holds(at) ? partners_[at] : at; }

  /// The token after this one, or after the group that this one opens.
  int after(int at) const { return std::max(at, partner(at)) + 1; }

  /// The bracket that is open at this token, or -1.
  int enclosing(int at) const { return Span{0, size()}.holds(at) ? enclosing_[at] : -1; }

  /// The first of `any` outside the groups of `span`, or `span.end`.
  int find(Span span, Spellings any) const;

  /// The statement that starts here: a block, or else all up to the next semicolon.
  Span statement_at(int first) const {
    return {first, (*this)[first] == "{" ? after(first) : find({first, size()}, {";", "}"})};
  }

  /// On one line.
  std::string spell(Span span) const;

  /// As `file:line`.
  std::string place(int at) const;
  Refusal refusal(int at, std::string_view message) const;

  void replace(int at, std::string text);
  void erase(Span span);
  void insert_before(int at, std::string_view text);
  /// The later of two comes first, so an outer construct must be edited before an inner one.
  void insert_after(int at, std::string_view text);

  // These insert too, but compilers take the text to be on the line of `origin`, and do not warn about it.
  void generate_before(int at, int origin, std::string_view text);
  void generate_after(int at, int origin, std::string_view text);

  const std::vector<Token>& directives() const { return lexed_.directives; }
  void erase(const Token& directive);

  /// Every token is still on its own line of its own file.
  std::string edited() const;

 private:
  struct Edit {
    std::string before;
    std::string text;
    std::string after;
    std::size_t replaced_bytes;
  };
  std::string generated(int at, int origin, std::string_view text) const;
  Edit& edit_of(const Token& token);

  std::string_view text_;
  Lexed lexed_;
  std::vector<int> partners_;
  std::vector<int> enclosing_;
  std::map<std::size_t, Edit> edits_;  ///< By offset.
  Token none_;
};

}  // namespace isogrid::cc
