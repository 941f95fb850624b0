// Finds the kernels that may wait for the host or for another stream: those that can reach a loop which
// polls. The runtime gives each of their launches a thread of its own, so a wrong yes costs only
// microseconds.

#include <set>
#include <utility>

#include "rewriter/passes.hpp"
#include "rewriter/retry_loops.hpp"

namespace isogrid::cc {
namespace {

using Names = std::set<std::string_view>;

class WaitFinder {
 public:
  explicit WaitFinder(const Unit& unit)
      : unit_(unit), source_(unit.source), functions_(unit.declarations.functions) {
    add_functions_of_other_files();
    add_callers(polling_, [&](Span body) { return polls(body); });
    add_callers(waiting_, [&](Span body) { return waits(body); });
  }

  /// Whether something that polls can be called without being named, so that any kernel may reach it.
  bool has_hidden_poll() const {
    const auto is_hidden = [&](const Function& function) {
      return !function.kernel && !source_.token(function.head.first).system && is_called_unnamed(function) &&
             (polls(function.body) || waits(function.body));
    };
    if (std::ranges::any_of(functions_, is_hidden)) return true;
    for (int at = 0; at < source_.size(); ++at) {
      const bool takes_address = !source_.token(at).system && !source_.is(at + 1, {"(", "<"});
      if (takes_address && (polling_.contains(source_[at]) || waiting_.contains(source_[at]))) return true;
    }
    return false;
  }

  bool waits(Span body) const {
    for (int at = body.first; at < body.end; ++at) {
      if (waiting_.contains(source_[at]) || unit_.polling_loops.contains(at)) return true;
      if (has_atomic_types_ && source_[at] == "wait") return true;
      if (!source_.is(at, {"for", "while", "do", "goto"})) continue;
      if (has_atomic_types_ || (source_[at] == "goto" ? polls(body) : loop_polls(at))) return true;
    }
    return false;
  }

 private:
  /// A `cuda::atomic` is also read by a mere conversion, which no token shows.
  bool uses_atomic_types() const {
    for (int at = 0; at < source_.size(); ++at) {
      const bool is_hosts = source_[at - 2] == "std" && source_[at - 4] != "cuda";
      if (!source_.token(at).system && source_.is(at, {"atomic", "atomic_ref"}) && !is_hosts) return true;
    }
    return false;
  }

  void add_functions_of_other_files() {
    for (const Function& function : functions_)
      if (function.body.empty() && is_named_by_callers(function) && !source_.token(function.name).system)
        waiting_.insert(source_[function.name]);
    for (const Function& function : functions_)
      if (!function.body.empty()) waiting_.erase(source_[function.name]);
  }

  /// Adds each function whose body passes the test, until that makes no other pass it.
  template <class Test>
  void add_callers(Names& names, Test test) const {
    for (std::size_t known = ~std::size_t{0}; std::exchange(known, names.size()) != names.size();) {
      for (const Function& function : functions_)
        if (is_named_by_callers(function) && !names.contains(source_[function.name]) && test(function.body))
          names.insert(source_[function.name]);
    }
  }

  bool is_named_by_callers(const Function& function) const {
    return !function.kernel && !is_called_unnamed(function);
  }

  /// A lambda, an operator, or a function without a return type: a constructor or a destructor.
  bool is_called_unnamed(const Function& function) const {
    if (function.name < 0 || source_[function.name] == "operator") return true;
    const bool repeats_scope =
        source_[function.name - 1] == "::" && source_.is(function.name - 2, {source_[function.name], ">"});
    return repeats_scope || source_.is(function.name - 1, {"~", "__device__", "__host__", "explicit",
                                                           "inline", "__inline__", "constexpr"});
  }

  bool loop_polls(int keyword) const {
    const bool ends_do = source_[keyword - 1] == "}" && source_[source_.partner(keyword - 1) - 1] == "do";
    if (ends_do) return false;  // It has been judged from its `do`.
    const bool is_do = source_[keyword] == "do";
    Span loop{keyword, source_.statement_at(is_do ? keyword + 1 : source_.after(keyword + 1)).end};
    if (is_do && source_[loop.end] == "while") loop.end = source_.after(loop.end + 1);
    const int swap = find_retried_swap(source_, loop);
    return swap < 0 ? polls(loop) : polls({loop.first, swap}) || polls({swap + 1, loop.end});
  }

  bool polls(Span span) const {
    for (int at = span.first; at < span.end; ++at) {
      const std::string_view word = source_[at];
      if (polling_.contains(word) || source_.is(at, {"__nanosleep", "__ldcv", "__ldcg", "clock", "clock64"}))
        return true;
      if ((word.starts_with("atomic") || word.starts_with("__atomic")) && !is_whole_statement(at))
        return true;
    }
    return false;
  }

  /// The result of such a call is dropped, so it ends no loop.
  bool is_whole_statement(int call) const {
    const bool follows_condition =
        source_[call - 1] == ")" && source_.is(source_.partner(call - 1) - 1, {"if", "for", "while"});
    return source_[source_.enclosing(call)] == "{" && source_[source_.after(call + 1)] == ";" &&
           (follows_condition || source_.is(call - 1, {";", "{", "}", "else"}));
  }

  const Unit& unit_;
  const Source& source_;
  const std::vector<Function>& functions_;
  Names polling_, waiting_;  ///< Of functions.
  bool has_atomic_types_ = uses_atomic_types();
};

}  // namespace

void find_waiting_kernels(Unit& unit) {
  const WaitFinder finder{unit};
  const bool all_may_wait = finder.has_hidden_poll();
  for (const Function& function : unit.declarations.functions)
    if (function.kernel && (all_may_wait || finder.waits(function.body)))
      unit.waiting_kernels.insert(function.name);
}

}  // namespace isogrid::cc
