#include "cpu/threads.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <algorithm>
#include <future>
#include <semaphore>

// Null unless the program has ThreadSanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the sanitizer's own name
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);

namespace isogrid::detail {

namespace {

/// A process that forks once oneTBB has started leaves its child no workers, and perhaps locks that are held
/// for ever. The child then works on the calling thread.
bool has_lost_workers = false;

/// ThreadSanitizer cannot see how an uninstrumented oneTBB orders its tasks, and would report correct code.
/// In its place, one half of the range goes to a std::thread, which the future joins, while a core is spare.
// NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the thread count
void spread_over_plain_threads(Index begin, Index end, int threads, FunctionRef<void(Index, Index)> body) {
  static std::counting_semaphore<> spare_cores{ThreadTeam::available() - 1};
  if (threads == 1 || end - begin == 1 || !spare_cores.try_acquire()) {
    body(begin, end);
    return;
  }
  const std::shared_ptr<void> release_core{nullptr, [](void*) { spare_cores.release(); }};
  const Index middle = begin + (end - begin) / 2;
  auto upper = std::async(std::launch::async, spread_over_plain_threads, middle, end, threads / 2, body);
  spread_over_plain_threads(begin, middle, threads - threads / 2, body);
  upper.get();
}

}  // namespace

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
  if (threads_ == 1 || count <= grain || has_lost_workers) {
    body(0, count);
    return;
  }
  if (__tsan_acquire != nullptr) {
    spread_over_plain_threads(0, count, threads_, body);
    return;
  }
  [[maybe_unused]] static const int watch = pthread_atfork(nullptr, nullptr, [] { has_lost_workers = true; });
  // By default a launch would stop halfway, in silence, when a task group around it is cancelled, and would
  // round as the caller did at its first launch, not as it does now. Inside an arena that mode is lost
  // already.
  using Context = tbb::task_group_context;
  Context context{Context::isolated, Context::default_traits | Context::fp_settings};
  const auto spread = [&] {
    const tbb::blocked_range<Index> all{0, count, static_cast<std::size_t>(std::max<Index>(grain, 1))};
    tbb::parallel_for(
        all, [&](const tbb::blocked_range<Index>& range) { body(range.begin(), range.end()); }, context);
  };
  // Isolation keeps a thread that waits here from starting another task of an outer launch on top of this
  // one.
  if (arena_)
    arena_->execute([&] { tbb::this_task_arena::isolate(spread); });
  else
    tbb::this_task_arena::isolate(spread);
}

}  // namespace isogrid::detail
