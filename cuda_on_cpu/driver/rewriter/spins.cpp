// A thread that spins on volatile memory calls nothing, so it would never let the thread run that it waits
// for. Loops that may be such spins get a `poll`. A wrong guess costs only time.

#include <set>

#include "rewriter/declarators.hpp"
#include "rewriter/passes.hpp"

namespace isogrid::cc {
namespace {

/// A `while` with a longer body than this is a spin only if its condition says so, or it may end early.
constexpr int tokens_of_a_spin = 100;

/// Words whose use may read what another thread writes.
class VolatileNames {
 public:
  explicit VolatileNames(const Unit& unit) : source_(unit.source) {
    std::set<std::string_view> types{"volatile"};
    for (int at = 0; at < source_.size(); ++at) {
      const bool is_library =
          source_.token(at).system && source_.token(at).file.find("/c++/") != std::string_view::npos;
      if (is_library || !source_.is_word(at) || !types.contains(source_[at]) || source_[at + 1] == "(")
        continue;
      int first = at;
      while (first > 0 && !source_.is(first - 1, {";", "{", "}"})) --first;
      const std::string_view name = declared_name(first, at);
      if (name.empty()) continue;
      names_.insert(name);
      add_further_declarators(at);
      if (source_.is(first, {"typedef", "using"})) types.insert(name);
    }
    // Twice, for the functions that are defined after their callers.
    for (int round = 0; round < 2; ++round) {
      for (const Function& function : unit.declarations.functions)
        if (function.name >= 0 && !function.kernel && used_in(function.body))
          names_.insert(source_[function.name]);
    }
  }

  bool used_in(Span span) const {
    for (int at = span.first; at < span.end; ++at)
      if (names_.contains(source_[at])) return true;
    return false;
  }

 private:
  /// In `volatile int* flag = ...`, `auto flag = (volatile int*)...` or `using Flag = volatile int`.
  std::string_view declared_name(int statement, int keyword) const {
    if (source_.is(statement, {"auto", "using"}))
      return source_[source_.find({statement, keyword}, {"="}) - 1];
    const int end = source_.find({keyword, source_.size()}, {";", ",", "=", "[", "(", ")", "{", "}", ">"});
    return source_.is_word(end - 1) && end - 1 != keyword ? source_[end - 1] : "";
  }

  /// The `b` of `volatile int a, b;`.
  void add_further_declarators(int keyword) {
    const int end = source_.find({keyword, source_.size()}, {";", ")", "}", "{"});
    if (source_[end] != ";") return;
    for (const Span part : split_list(source_, {keyword, end}))
      if (const Span name = find_declarator(source_, part, part.first == keyword).name; !name.empty())
        names_.insert(source_[name.first]);
  }

  const Source& source_;
  std::set<std::string_view> names_{
      "volatile", "__threadfence", "__threadfence_block", "__threadfence_system",
      "__ldcv",   "__ldcg",        "__atomic_load_n"};
};

/// With the `else` branches that follow its first statement.
Span loop_body_at(const Source& source, int first) {
  Span body = source.statement_at(first);
  const auto next = [&] { return body.end + (source[body.end] == ";" ? 1 : 0); };
  while (source[first] != "{" && source[next()] == "else") body.end = source.statement_at(next() + 1).end;
  return body;
}

/// A loop that counts is a wait with a timeout, if what it reads can end it sooner.
bool may_end_early(const Source& source, Span condition, Span body) {
  const auto has = [&](Span span, Spellings words) {
    while (!span.empty() && !source.is(span.first, words)) ++span.first;
    return !span.empty();
  };
  return has(condition, {"&&", "and"}) || has(body, {"break", "return", "goto"});
}

// These return whether the loop got a poll.

bool poll_in_while(Source& source, int keyword, const VolatileNames& names) {
  const Span condition{keyword + 2, source.partner(keyword + 1)};
  if (source.find(condition, {"="}) != condition.end) return false;  // It may be a declaration.
  const bool ends_do = source[keyword - 1] == "}" && source[source.partner(keyword - 1) - 1] == "do";
  const bool ends_short_do = source[keyword - 1] == ";" && source[condition.end + 1] == ";";
  Span body = loop_body_at(source, ends_do ? source.partner(keyword - 1) : condition.end + 1);
  if (ends_short_do) body = {std::max(source.enclosing(keyword), keyword - tokens_of_a_spin), keyword};
  if (source.spell(condition) == "0" || source.spell(condition) == "false") return false;

  const bool body_decides = ends_do || condition.end - condition.first <= 2 ||
                            body.end - body.first <= tokens_of_a_spin ||
                            may_end_early(source, condition, body);
  const bool does_nothing =
      !ends_do && !ends_short_do &&
      (body.empty() || source.spell({body.first, std::min(body.end, body.first + 2)}) == "{}");
  const bool may_spin = does_nothing || names.used_in(condition) || (body_decides && names.used_in(body));
  if (may_spin) source.insert_after(keyword + 1, "::isogrid::cc::poll(), ");
  return may_spin;
}

bool poll_in_for(Source& source, int keyword, const VolatileNames& names) {
  const int close = source.partner(keyword + 1);
  const int first = source.find({keyword + 2, close}, {";"});
  const int second = source.find({first + 1, close}, {";"});
  if (second == close) return false;
  const bool counts = second + 1 != close;
  const bool endless = first + 1 == second;
  const Span body = loop_body_at(source, close + 1);
  const bool body_decides = !counts || endless || may_end_early(source, {first, second}, body);
  const bool may_spin = names.used_in({first, close}) || (body_decides && names.used_in(body));
  if (may_spin) source.insert_after(second, counts ? "::isogrid::cc::poll(), " : "::isogrid::cc::poll()");
  return may_spin;
}

/// Only a jump back makes a loop.
bool poll_in_goto(Source& source, int keyword, Span function, const VolatileNames& names) {
  int label = function.first;
  while (label < keyword && (source[label] != source[keyword + 1] || source[label + 1] != ":")) ++label;
  const bool may_spin = label < keyword && names.used_in(function);
  if (may_spin) source.insert_before(keyword, "for (::isogrid::cc::poll();;) ");  // Stays one statement.
  return may_spin;
}

}  // namespace

void poll_in_spins(Unit& unit) {
  const VolatileNames names{unit};
  int done = 0;
  for (const Function& function : unit.declarations.functions) {
    if (function.constant_expression && function.name >= 0) continue;
    for (int at = std::max(done, function.body.first); at < function.body.end; ++at) {
      if (unit.source[at] == "goto" && poll_in_goto(unit.source, at, function.body, names))
        unit.polling_loops.insert(at);
      if (unit.source[at + 1] != "(") continue;
      if ((unit.source[at] == "while" && poll_in_while(unit.source, at, names)) ||
          (unit.source[at] == "for" && poll_in_for(unit.source, at, names)))
        unit.polling_loops.insert(at);
    }
    done = std::max(done, function.body.end);
  }
}

}  // namespace isogrid::cc
