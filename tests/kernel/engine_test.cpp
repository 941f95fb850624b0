// What only the host executors do: orders, messages, exceptions, stacks and hooks.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <thread>

#include "engine/fiber_pool.hpp"
#include "engine/ordering.hpp"
#include "kernel/results.hpp"

namespace isogrid::test {
namespace {

namespace engine = detail::engine;

ISOGRID_SUITE(Engine);

/// The threads of a launch as they start, and then as they leave a barrier.
std::vector<int> trace(const auto& exec, const Grid& grid) {
  std::vector<int> visits;
  launch(exec, grid, [&](Thread& t) {
    const int id = t.block_idx().x * t.block().size() + t.block().rank();
    visits.push_back(id);
    t.block().sync();
    visits.push_back(id);
  });
  return visits;
}

TEST(ThreadOrder, ForwardAndReversed) {
  const std::vector forward{0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7};
  EXPECT_EQ(trace(Emulator{}, {2, {2, 2}}), forward);
  EXPECT_EQ(trace(Cpu{1}, {2, {2, 2}}), forward);
  EXPECT_EQ(trace(Emulator{ThreadOrder::reversed}, {2, {2, 2}}),
            std::vector(forward.rbegin(), forward.rend()));
}

TEST(ThreadOrder, AShuffleRepeatsWithItsSeed) {
  const Emulator exec{ThreadOrder::shuffled, 7};
  const std::vector<int> shuffled = trace(exec, {4, 16}), forward = trace(Emulator{}, {4, 16});
  EXPECT_EQ(trace(exec, {4, 16}), shuffled);
  EXPECT_NE(trace(Emulator{ThreadOrder::shuffled, 8}, {4, 16}), shuffled);
  EXPECT_NE(shuffled, forward);
  EXPECT_TRUE(std::ranges::is_permutation(shuffled, forward));
}

TEST(ThreadOrder, WarpsBarriersAndWaitsOnEarlierBlocksHoldInEveryOrder) {
  constexpr int blocks = 600;  // More than can be suspended at once.
  for (const ThreadOrder order : {ThreadOrder::forward, ThreadOrder::reversed, ThreadOrder::shuffled}) {
    std::vector<int> totals = zeros(blocks + 1);
    totals[0] = 1;
    launch(Emulator{order, 3}, {blocks, 40, sizeof(int)}, [&](Thread& t) {
      const int x = t.thread_idx().x, block = t.block_idx().x;
      if (x % 4 == 3) return;
      const int voters = std::popcount(t.warp().ballot(true));
      if (x == 33) *t.dynamic_shared<int>() = voters;
      t.block().sync();
      if (x != 0) return;
      while (atomic_load(totals[block]) == 0) {
      }
      atomic_store(totals[block + 1], totals[block] + voters + *t.dynamic_shared<int>());
    });
    EXPECT_EQ(totals.back(), 1 + blocks * (24 + 6));
  }
}

TEST(EmulatedSharedMemory, StartsPoisonedInEveryBlock) {
  std::vector<int> found;
  launch(Emulator{}, {2, 1, sizeof(int)},
         [&](Thread& t) { found.push_back(std::exchange(*t.dynamic_shared<int>(), 0)); });
  EXPECT_EQ(found, (std::vector{-1, -1}));
}

/// The number of threads that get through a barrier.
template <class Exec>
int threads_through_barrier(const Exec& exec, const Grid& grid) {
  int count = 0;
  launch(exec, grid, [&](Thread& t) {
    t.block().sync();
    atomic_add(count, 1);
  });
  return count;
}

TYPED_TEST(Engine, ADeadlockNamesTheBlockTheThreadsAndWhereTheyWait) {
  constexpr int line = __LINE__;
  const auto kernel = [](Thread& t) {
    if (t.block_idx().y != 1 || t.thread_idx().x >= 40) return;
    if (t.thread_idx().x < 16) t.warp().sync();
    t.block().sync();
  };
  const std::string file = __FILE__ ":";
  EXPECT_TRUE(refuses<LaunchError>(
      [&] { launch(this->exec(), {{1, 3}, 64}, kernel); },
      {"block (0, 1, 0)",
       "threads 0-15: in a warp sync with mask 0xffffffff at " + file + std::to_string(line + 3),
       "threads 16-39: in the block's barrier at " + file + std::to_string(line + 4),
       "threads 40-63: returned"}));
  EXPECT_EQ(threads_through_barrier(this->exec(), {4, 64}), 256);
}

TYPED_TEST(Engine, WarpCallsThatDisagreeAreReported) {
  const auto unlike_calls = [](Thread& t) {
    if (t.thread_idx().x == 0)
      t.warp().shuffle(1.0, 0);
    else
      t.warp().shuffle(1, 0);
  };
  EXPECT_TRUE(
      refuses<LaunchError>([&] { launch(this->exec(), {1, 32}, unlike_calls); },
                           {"thread 0: in a warp shuffle of 8 bytes", "1-31: in a warp shuffle of 4 bytes"}));
  EXPECT_TRUE(refuses<LaunchError>(
      [&] { launch(this->exec(), {1, {4, 8}}, [](Thread& t) { t.warp(0xffff).sync(); }); },
      {"thread (0, 4, 0) is lane 16", "0x0000ffff"}));
}

TYPED_TEST(Engine, AShuffleOfAnOddWidthIsReported) {
  for (const int width : {0, 5, 64}) {
    const auto shuffle = [width](Thread& t) { t.warp().shuffle_down(1, 1, width); };
    EXPECT_TRUE(refuses<LaunchError>([&] { launch(this->exec(), {1, 32}, shuffle); },
                                     {"width of " + std::to_string(width), "engine_test.cpp"}));
  }
}

void throw_own_rank(Thread& t) { throw std::out_of_range{"rank " + std::to_string(t.block().rank())}; }

TEST(HostKernels, MayBePlainFunctions) {
  EXPECT_TRUE(refuses<std::out_of_range>([] { launch(Emulator{}, {1, 4}, throw_own_rank); }, {"rank 0"}));
}

TYPED_TEST(Engine, AnExceptionReachesTheCaller) {
  for (const int barriers : {0, 1}) {
    const auto thrower = [&](Thread& t) {
      if (barriers > 0) t.block().sync();
      if (t.block_idx().x == 5 && t.thread_idx().x == 9) throw std::out_of_range{"mine"};
      t.block().sync();
    };
    EXPECT_TRUE(refuses<std::out_of_range>([&] { launch(this->exec(), {8, 16}, thrower); }, {"mine"}));
  }
  const auto in_a_step = [](Block& b) {
    const PerThread<int> must_not_leak{b};
    b.once([] { throw std::out_of_range{"step"}; });
  };
  EXPECT_TRUE(refuses<std::out_of_range>([&] { launch(this->exec(), {8, 16}, in_a_step); }, {"step"}));
  EXPECT_EQ(threads_through_barrier(this->exec(), {8, 16}), 128);
}

TYPED_TEST(Engine, AnExceptionEndsTheBlocksThatWaitForItsThread) {
  int never_set = 0;
  const auto kernel = [&](Thread& t) {
    if (t.block_idx().x == 3) throw std::out_of_range{"mine"};
    while (atomic_load(never_set) == 0) {
    }
  };
  EXPECT_TRUE(refuses<std::out_of_range>([&] { launch(this->exec(), {4, 2}, kernel); }, {"mine"}));
}

TYPED_TEST(Engine, LaunchesNest) {
  int count = 0;
  launch(this->exec(), {3, 4}, [&](Thread& t) {
    t.block().sync();
    atomic_add(count, threads_through_barrier(this->exec(), {2, 5}));
    t.block().sync();
  });
  EXPECT_EQ(count, 120);
}

TYPED_TEST(Engine, ALoopInAKernelKeepsItsThreadWhileItPolls) {
  constexpr int loads = 1000;
  int one = 1, loaded[8]{}, overtaken = 0;
  launch(this->exec(), {1, 8}, [&](Thread& t) {
    const int rank = t.block().rank();
    if (rank > 0 && loaded[rank - 1] < loads) ++overtaken;
    for_each(Cpu{}, loads, [&](Index) { atomic_add(loaded[rank], atomic_load(one)); });
  });
  EXPECT_EQ(overtaken, 0);
  EXPECT_EQ(loaded[7], loads);
}

TYPED_TEST(Engine, SeveralHostThreadsLaunchAtOnce) {
  std::array<int, 3> counts{};
  std::vector<std::jthread> hosts;
  hosts.reserve(counts.size());
  for (int& count : counts)
    hosts.emplace_back([&count] { count = threads_through_barrier(TypeParam{}, {40, 16}); });
  hosts.clear();
  EXPECT_EQ(counts, (std::array{640, 640, 640}));
}

/// How many fibers a fresh OS thread has after `work`.
std::size_t fibers_after(detail::FunctionRef<void()> work) {
  std::size_t fibers = 0;
  std::jthread{[&] {
    work();
    fibers = engine::FiberPool::of_this_thread().size();
  }}.join();
  return fibers;
}

TEST(EngineMemory, AThreadThatNeverWaitsHasNoFiber) {
  EXPECT_EQ(fibers_after([] { launch(Emulator{}, {8, 1024}, [](Thread&) {}); }), 1);
}

TEST(EngineMemory, DependsOnTheBlockAndNotOnTheGrid) {
  struct Usage {
    std::size_t fibers = 0, heap_bytes = 0;
  };
  const auto usage_of = [](int threads) {
    Usage usage;
    usage.fibers = fibers_after([&] {
      const std::size_t before = mallinfo2().uordblks + mallinfo2().hblkhd;
      launch(Emulator{}, {threads / 64, 64, 1024}, [&](Thread& t) {
        t.block().sync();
        if (t.block_idx().x == t.grid_dim().x - 1 && t.thread_idx().x == 0)
          usage.heap_bytes = mallinfo2().uordblks + mallinfo2().hblkhd - before;
      });
    });
    return usage;
  };
  // A switch under a sanitizer takes a hundred times as long.
  const Usage small = usage_of(1 << 14), large = usage_of(engine::sanitized ? 1 << 15 : 1 << 24);
  EXPECT_EQ(small.fibers, 64);
  EXPECT_EQ(large.fibers, 64);
  EXPECT_LE(large.heap_bytes, small.heap_bytes + 4096);
}

/// Goes `kib` KiB down the stack.
[[gnu::noinline]] int dig(int kib) {  // NOLINT(misc-no-recursion): that is how it fills the stack
  volatile char frame[1024];
  frame[kib % 1024] = 1;
  return (kib > 1 ? dig(kib - 1) : 0) + frame[kib % 1024];
}

int dig_in_a_kernel(int kib) {
  int depth = 0;
  launch(Emulator{}, {2, 4}, [&](Thread& t) {
    t.block().sync();
    if (t.block_idx().x == 1 && t.thread_idx().x == 2) depth = dig(kib);
  });
  return depth;
}

TEST(StackDeathTest, AnOverflowIsCaughtAndALargerStackFixesIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // A sanitizer has its own handler, and its own words.
  EXPECT_DEATH(
      dig_in_a_kernel(400),
      engine::sanitized
          ? "Sanitizer"
          : R"(stack overflow in block \(1, 0, 0\), thread \(2, 0, 0\).*262144.*set_thread_stack_bytes)");
  set_thread_stack_bytes(1 << 20);
  EXPECT_EQ(dig_in_a_kernel(400), 400);
  set_thread_stack_bytes(1 << 18);
  EXPECT_TRUE(refuses<LaunchError>([] { set_thread_stack_bytes(100); }, {"100", "32768"}));
}

/// `exit` destroys the thread's own objects first, and static ones after them.
[[noreturn]] void launch_before_and_during_exit() {
  dig_in_a_kernel(1);
  std::atexit([] { std::_Exit(dig_in_a_kernel(7)); });
  std::exit(0);
}

TEST(ExitDeathTest, AStaticDestructorMayLaunch) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(launch_before_and_during_exit(), ::testing::ExitedWithCode(7), "");
}

/// Writes down each hook, with streams and events numbered as they first appear.
class Diary : public engine::Observer {
 public:
  void on_launch(engine::Stream stream, const engine::Launch& launch) override { note(launch.call, stream); }
  void on_copy(engine::Stream stream, const detail::Rows&, const detail::Rows&) override {
    note("copy", stream);
  }
  void on_fill(engine::Stream stream, const detail::Rows&) override { note("fill", stream); }
  void on_sync(engine::Stream stream) override { note("sync", stream); }
  void on_record(engine::Stream stream, engine::Event event) override { note("record", stream, event); }
  void on_wait(engine::Stream stream, engine::Event event) override { note("wait", stream, event); }
  void on_event_sync(engine::Event event) override { note("event_sync", event); }

  std::string text;

 private:
  void note(std::string_view what, auto... handles) {
    text += what;
    for (const std::uint64_t handle : {static_cast<std::uint64_t>(handles)...})
      text += ":" + std::to_string(numbers_.try_emplace(handle, numbers_.size()).first->second);
    text += ' ';
  }

  std::map<std::uint64_t, std::size_t> numbers_;
};

TEST(OrderingHooks, HearOfEveryLaunchCopySyncAndEvent) {
  const Emulator first, second;
  Buffer<int, 1> device{first, {4}};
  std::vector<int> host = zeros(4);
  Diary diary;
  engine::set_observer(&diary);
  fill(first, device.view(), 7);
  launch(first, {1, 1}, [](Thread&) {});
  const Event event = first.record();
  second.wait(event);
  copy(second, device.view(), View{host.data(), Extents{4}});
  event.sync();
  Emulator{second}.sync();
  engine::set_observer(nullptr);
  first.sync();
  EXPECT_EQ(diary.text, "fill:0 launch:0 record:0:1 wait:2:1 copy:2 event_sync:1 sync:2 ");
}

}  // namespace
}  // namespace isogrid::test
