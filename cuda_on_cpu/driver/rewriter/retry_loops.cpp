// To take a lock for a retry would hang the program, so only the usual spellings count.

#include "rewriter/retry_loops.hpp"

#include "rewriter/declarators.hpp"

namespace isogrid::cc {
namespace {

class Loop {
 public:
  Loop(const Source& source, Span span) : source_(source), span_(span) {}

  /// Whether its last assignment to the variable before `end` is of just this value.
  bool last_assigns(const std::string& variable, const std::string& value, int end) const {
    int at = end;
    while (at > span_.first && (source_[at] != variable || source_[at + 1] != "=")) --at;
    return at > span_.first && source_.spell({at + 2, source_.find({at + 2, span_.end}, {";"})}) == value;
  }

  /// Whether it ends as soon as the two are equal.
  bool ends_if_equal(const std::string& one, const std::string& other) const {
    if (source_[span_.first] == "do" && source_[span_.end - 1] == ")") {
      const Span condition{source_.partner(span_.end - 1) + 1, span_.end - 1};
      const bool can_only_end_sooner = source_.find(condition, {"||", "or", "?", ","}) == condition.end;
      const Span first{condition.first, source_.find(condition, {"&&"})};
      if (can_only_end_sooner && compares(first, "!=", one, other)) return true;
    }
    for (int at = span_.first; at < span_.end && source_[at] != "continue"; ++at) {
      if (source_[at] != "if" || source_.enclosing(source_.enclosing(at)) >= span_.first) continue;
      const int then = source_.after(at + 1);
      const bool leaves = source_.is(source_[then] == "{" ? then + 1 : then, {"break", "return"});
      if (leaves && compares({at + 2, then - 1}, "==", one, other)) return true;
    }
    return false;
  }

 private:
  bool compares(Span test, std::string_view sign, const std::string& one, const std::string& other) const {
    const int middle = source_.find(test, {sign});
    if (middle == test.end) return false;
    const std::string left = source_.spell({test.first, middle}),
                      right = source_.spell({middle + 1, test.end});
    return (left == one && right == other) || (left == other && right == one);
  }

  const Source& source_;
  Span span_;
};

}  // namespace

int find_retried_swap(const Source& source, Span loop) {
  int swap = loop.first;
  while (swap < loop.end && !source.is(swap, {"atomicCAS", "atomicCAS_block", "atomicCAS_system"})) ++swap;
  if (swap >= loop.end || source[swap + 1] != "(") return -1;
  const std::vector<Span> arguments = split_list(source, {swap + 2, source.partner(swap + 1)});
  if (arguments.size() != 3) return -1;

  const std::string expected = source.spell(arguments[1]);
  const int end = source.after(swap + 1);
  const bool keeps_result = source[swap - 1] == "=" && source[end] == ";";
  const std::string result = source.spell(keeps_result ? Span{swap - 2, swap - 1} : Span{swap, end});
  const Loop tokens{source, loop};
  const bool is_fresh = (keeps_result && tokens.last_assigns(expected, result, swap)) ||
                        tokens.last_assigns(expected, "*" + source.spell(arguments[0]), swap);
  return is_fresh && tokens.ends_if_equal(expected, result) ? swap : -1;
}

}  // namespace isogrid::cc
