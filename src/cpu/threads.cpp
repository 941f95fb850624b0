#include "cpu/threads.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace isogrid::detail {

class ThreadTeam::Arena : public tbb::task_arena {
 public:
  using tbb::task_arena::task_arena;
};

ThreadTeam::ThreadTeam(int threads)
    : threads_{threads},
      arena_{1 < threads && threads < available() ? std::make_unique<Arena>(threads) : nullptr} {}

ThreadTeam::~ThreadTeam() = default;

int ThreadTeam::available() {
  static const int cores = tbb::info::default_concurrency();
  return cores;
}

void ThreadTeam::parallel_for(Index count, Index grain, FunctionRef<void(Index, Index)> body) const {
  if (count <= 0) return;
  if (threads_ == 1 || count <= grain) {
    body(0, count);
    return;
  }
  const auto spread = [&] {
    const tbb::blocked_range<Index> all{0, count, static_cast<std::size_t>(std::max<Index>(grain, 1))};
    tbb::parallel_for(all, [&](const tbb::blocked_range<Index>& range) { body(range.begin(), range.end()); });
  };
  // Isolation keeps a thread that waits here from starting another task of an outer launch on top of this
  // one.
  if (arena_)
    arena_->execute([&] { tbb::this_task_arena::isolate(spread); });
  else
    tbb::this_task_arena::isolate(spread);
}

}  // namespace isogrid::detail
