#pragma once

#include <memory>

#include "isogrid/core/function_ref.hpp"
#include "isogrid/core/integers.hpp"

namespace isogrid::detail {

/// The library's only contact with oneTBB. All teams draw on its one pool of workers, so launches that nest,
/// or that come from several host threads, never add threads.
class ThreadTeam {
 public:
  /// A team of `available()` or more shares the arena of whoever calls it.
  explicit ThreadTeam(int threads);
  ~ThreadTeam();

  static int available();

  int threads() const { return threads_; }

  /// See `detail::parallel_for`.
  void parallel_for(Index count, Index grain, FunctionRef<void(Index, Index)> body) const;

 private:
  class Arena;

  int threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace isogrid::detail
