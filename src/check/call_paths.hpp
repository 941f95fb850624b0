#pragma once

// Call stacks, each kept once and known by a small number, so that every access can remember its own.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "check/symbols.hpp"

namespace isogrid::check {

/// 0 is the empty stack.
using Path = std::uint32_t;
inline constexpr int path_bits = 24;

struct PathStep {
  Address return_address;
  Path caller;
  Path path;
};

/// The steps that were taken last.
extern std::array<PathStep, 4096> recent_steps;

/// Forgets them if a module has come or gone, since an address may then be another's.
void follow_loader();

/// Once there are too many paths, a new one is its caller's.
Path find_or_add_path(Path caller, Address return_address);

inline Path extend(Path caller, Address return_address) {
  PathStep& step = recent_steps[(return_address + Address{caller} * 61) % recent_steps.size()];
  if (step.return_address != return_address || step.caller != caller) [[unlikely]]
    step = {return_address, caller, find_or_add_path(caller, return_address)};
  return step.path;
}

/// Of the caller, by unwinding: slow, but it needs no instrumentation.
Path host_path();

/// Innermost first.
std::vector<Frame> frames_of(Path path);

/// Whether two paths of one depth pass through different calls. An optimizer may give one call several
/// addresses, so in optimized code only different lines tell.
bool paths_part(Path one, Path other);

/// Whether the innermost frames of the user's own code are on one line. False without debug information.
bool share_a_line(Path one, Path other);

/// The stack of one thread of a kernel, as the compiler's hooks tell it. It looks up a path only when asked.
class alignas(64) CallStack {
 public:
  void enter(Address return_address) {
    if (depth_ < deepest && calls_[depth_].return_address != return_address) {
      calls_[depth_].return_address = return_address;
      known_ = std::min(known_, depth_);
    }
    ++depth_;
  }

  void leave() { --depth_; }

  Path path() {
    const int depth = std::min(depth_, deepest);
    for (; known_ < depth; ++known_)
      calls_[known_].path = extend(path_at(known_), calls_[known_].return_address);
    return path_at(depth);
  }

 private:
  /// Makes for an odd number of cache lines, so that the stacks of a block spread out.
  static constexpr int deepest = 51;

  struct Call {
    Address return_address;
    Path path;
  };

  Path path_at(int depth) const { return depth > 0 ? calls_[depth - 1].path : 0; }

  int depth_ = 0;
  int known_ = 0;  ///< How many calls have their path, counting those that have returned and may come again.
  std::array<Call, deepest> calls_{};
};

}  // namespace isogrid::check
