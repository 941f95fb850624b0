#pragma once

// Prints each finding once, counts its repeats, and sums up at the end.

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "check/call_paths.hpp"
#include "check/reports/options.hpp"
#include "isogrid/core/function_ref.hpp"
#include "isogrid/kernel/waiting.hpp"

namespace isogrid::check {

using detail::Site;

enum class Severity { error, warning };

/// One line of a report, and the call stack under it.
struct Party {
  std::string what;
  Path path = 0;
  std::string kernel{};    ///< Empty for the host.
  Site site{};             ///< Of a wait, whose path lacks the innermost call.
  bool is_launch = false;  ///< Of `kernel`, whose path may start in the kernel's stub.
};

struct Finding {
  std::vector<Party> parties;  ///< The one or two places that the report is about.
  std::vector<Party> notes;
  std::string hint;
  bool is_harmless = false;  ///< It is then dropped.
};

/// What tells a finding from others without a look at debug information.
struct Mark {
  Kind kind;
  Severity severity;
  Path first;
  Path second = 0;
  int lines = 0;  ///< Tells the sites of waits apart.

  auto operator<=>(const Mark&) const = default;
};

class Reporter {
 public:
  /// Calls `describe` only for a new mark.
  void report(const Mark& mark, detail::FunctionRef<Finding()> describe);

  /// Fails the running GoogleTest test, if there is one, for each error since the last call. Not for a
  /// kernel's stack.
  void fail_test();

  /// Allocates nothing, so that a signal's handler may exit.
  void print_summary() const;

  const Options& options() const { return options_; }

 private:
  struct Entry {
    Kind kind;
    Severity severity;
    std::string places;
    std::string text;
    Frame frame;  ///< Of the first place.
    std::uint64_t count = 0;
    const void* failed_test = nullptr;
    bool is_recent = false;
  };

  Entry* enter(const Mark& mark, const Finding& finding);
  bool is_silenced(Kind kind, const Finding& finding);
  void act_on_error() const;

  Options options_;
  std::deque<Entry> entries_;
  std::map<Mark, Entry*> by_mark_;  ///< Null for one that is not wanted.
  std::vector<Entry*> recent_errors_;
  int suppressed_ = 0;
};

}  // namespace isogrid::check
