#pragma once

// What the environment asks of the checker.

#include <array>
#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "check/symbols.hpp"

namespace isogrid::check {

enum class Kind {
  shared_race,
  global_race,
  stream_race,
  barrier_divergence,
  warp_mask,
  out_of_bounds,
  misaligned,
  uninitialized,
  use_after_free,
  host_access,
  constant_write,
  division,
  leak,
};

inline constexpr std::array kind_names{
    "shared-race",    "global-race", "stream-race",   "barrier-divergence", "warp-mask",
    "out-of-bounds",  "misaligned",  "uninitialized", "use-after-free",     "host-access",
    "constant-write", "division",    "leak"};

inline const char* name_of(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

/// A function goes by its name with or without its scope, template arguments and parameters.
bool names_function(const std::string& pattern, const std::string& function);

class Options {
 public:
  enum class OnError { go_on, stop, trap };

  /// Ends the program with a message if a variable or the suppressions file makes no sense.
  Options();

  OnError on_error() const { return on_error_; }
  bool lists_leaks() const { return leaks_; }

  /// Whether the report is of a chosen kind and, if it concerns kernels, of a chosen one.
  bool wants(Kind kind, const std::vector<std::string>& kernels) const;
  bool suppresses(Kind kind, const Frame& frame) const;

 private:
  using Kinds = std::bitset<kind_names.size()>;

  struct Suppression {
    Kinds kinds;
    std::string pattern;
  };

  void read_suppressions(const std::string& path);
  static Kinds kinds_matching(const std::string& pattern, std::string_view source);

  OnError on_error_ = OnError::go_on;
  bool leaks_;
  Kinds kinds_;
  std::vector<std::string> kernels_;
  std::vector<Suppression> suppressions_;
};

}  // namespace isogrid::check
