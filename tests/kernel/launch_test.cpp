#include "kernel/results.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Launch);

ISOGRID_HD int global_rank(const Thread& t) {
  const Dim3 block = t.block_idx(), grid = t.grid_dim();
  return (block.x + grid.x * (block.y + grid.y * block.z)) * t.block().size() + t.block().rank();
}

struct AddOwnRank {
  View<int, 1> out;
  bool waits = false;

  ISOGRID_HD void operator()(Thread& t) const {
    if (waits) t.block().sync();
    out(global_rank(t)) += global_rank(t);
  }
};

TYPED_TEST(Launch, RunsEveryThreadOnce) {
  for (const Grid grid :
       {Grid{1, 1}, Grid{5, 33}, Grid{{3, 2}, {7, 5}}, Grid{{2, 3, 2}, {4, 3, 5}}, Grid{2, 1024}})
    for (const bool waits : {false, true}) {
      const int count = static_cast<int>(grid.blocks.count() * grid.threads.count());
      EXPECT_EQ(after_launch<AddOwnRank>(this->exec(), grid, zeros(count), waits), count_up(count));
    }
}

TYPED_TEST(Launch, AnEmptyGridRunsNothing) {
  for (const Grid grid : {Grid{0, 32}, Grid{{2, 0}, 32}, Grid{2, 0}})
    EXPECT_EQ(after_launch<AddOwnRank>(this->exec(), grid, zeros(64)), zeros(64));
  EXPECT_EQ(after_launch<AddOwnRank>(this->exec(), {2, 32}, zeros(64)), count_up(64));
}

/// Half of the threads that are left return at each level.
struct TreeSum {
  struct Shared {
    int partial[128];
  };
  View<int, 1> data;

  ISOGRID_HD void operator()(Thread& t, Shared& s) const {
    const int rank = t.block().rank();
    s.partial[rank] = data(global_rank(t));
    for (int half = 64; half > 0; half /= 2) {
      t.block().sync();
      if (rank >= half) return;
      s.partial[rank] += s.partial[rank + half];
    }
    data(global_rank(t)) = s.partial[0];
  }
};

TYPED_TEST(Launch, BarriersIgnoreThreadsThatHaveReturned) {
  const auto expected = tabulate(512, [](int i) { return i % 128 == 0 ? 128 * i + 127 * 64 : i; });
  EXPECT_EQ(after_launch<TreeSum>(this->exec(), {4, {16, 8}}, count_up(512)), expected);
}

/// Only every third thread gets as far as the barrier, and it takes its value from the next such thread.
struct RotateThirds {
  View<int, 1> data;

  ISOGRID_HD void operator()(Thread& t) const {
    const int x = t.thread_idx().x;
    if (x % 3 != 1) return;
    const int next = data((x + 3) % 96);
    t.block().sync();
    data(x) = next;
  }
};

TYPED_TEST(Launch, ThreadsMayReturnBeforeTheFirstBarrier) {
  const auto expected = tabulate(96, [](int i) { return i % 3 == 1 ? (i + 3) % 96 : i; });
  EXPECT_EQ(after_launch<RotateThirds>(this->exec(), {1, 96}, count_up(96)), expected);
}

/// Sends the first half of the data through static shared memory and the second through dynamic, reversed.
template <int static_count>
struct ReverseThroughShared {
  struct Shared {
    int values[static_count];
  };
  View<int, 1> data;

  ISOGRID_HD void operator()(Thread& t, Shared& s) const {
    const int count = static_cast<int>(data.size());
    const auto slot = [&](int i) -> int& {
      return i < static_count ? s.values[i] : t.dynamic_shared<int>()[i - static_count];
    };
    for (int i = t.block().rank(); i < count; i += t.block().size()) slot(i) = data(i);
    t.block().sync();
    for (int i = t.block().rank(); i < count; i += t.block().size()) data(i) = slot(count - 1 - i);
  }
};

template <int static_count, class Exec>
void expect_reversal(const Exec& exec, int dynamic_count) {
  const int count = static_count + dynamic_count;
  const Grid grid{.blocks = 1, .threads = 64, .dynamic_shared_bytes = dynamic_count * sizeof(int)};
  EXPECT_EQ(after_launch<ReverseThroughShared<static_count>>(exec, grid, count_up(count)),
            tabulate(count, [&](int i) { return count - 1 - i; }));
}

TYPED_TEST(Launch, StaticAndDynamicSharedMemoryLieApart) { expect_reversal<5>(this->exec(), 100); }

TYPED_TEST(Launch, SharedMemoryMayExceed48KiB) {
  expect_reversal<5>(this->exec(), 15'000);
  expect_reversal<15'000>(this->exec(), 0);
}

struct AtMost64 : AddOwnRank {
  static constexpr int max_threads = 64;
};

TYPED_TEST(Launch, RefusesWhatNoGpuLaunchesAndWorksAfterwards) {
  auto out = upload(this->exec(), zeros(64));
  const auto refused = [&](Grid grid, std::initializer_list<std::string_view> words) {
    return refuses<LaunchError>([&] { launch(this->exec(), grid, AddOwnRank{out.view()}); }, words);
  };
  EXPECT_TRUE(refused({1, 1025}, {"launch", "1025", "1024"}));
  EXPECT_TRUE(refused({1, {33, 32}}, {"33 x 32", "1024"}));
  EXPECT_TRUE(refused({1, {1 << 30, 1 << 30, 1 << 30}}, {"1073741824", "1024"}));
  EXPECT_TRUE(refused({1, {1, 1, 65}}, {"65", "64 along z"}));
  EXPECT_TRUE(refused({{1, 65536}, 1}, {"65536", "65535"}));
  EXPECT_TRUE(refused({-1, 32}, {"-1", "negative"}));
  EXPECT_TRUE(refused({1, 32, 300'000}, {"300000", "shared memory", "232448"}));
  EXPECT_TRUE(refuses<LaunchError>(
      [&] { launch(this->exec(), {1, 32, ~std::size_t{0}}, ReverseThroughShared<5>{out.view()}); },
      {"shared"}));
  EXPECT_TRUE(refuses<LaunchError>([&] { launch(this->exec(), {1, 65}, AtMost64{{out.view()}}); },
                                   {"65", "max_threads of 64"}));

  launch(this->exec(), {1, 64}, AtMost64{{out.view()}});
  EXPECT_EQ(download(this->exec(), out.view()), count_up(64));
}

template <class Exec>
void launch_lambda(const Exec& exec, View<int, 1> out, int factor) {
  launch(exec, {2, 8}, [=] ISOGRID_HD(Thread & t) { out(global_rank(t)) = factor * global_rank(t); });
}

TYPED_TEST(Launch, TakesALambda) {
  auto out = upload(this->exec(), zeros(16));
  launch_lambda(this->exec(), out.view(), 3);
  EXPECT_EQ(download(this->exec(), out.view()), tabulate(16, [](int i) { return 3 * i; }));
}

TEST(HostKernels, NeedNoMarkEvenUnderNvcc) {
  std::string log;
  launch(Cpu{1}, {1, 2}, [&](Thread& t) { log += std::to_string(t.thread_idx().x); });
  launch(Emulator{}, {1, 2},
         [&](Block& b) { b.each_thread([&](Dim3 t) { log += std::to_string(t.x + 2); }); });
  EXPECT_EQ(log, "0123");
}

#ifdef __CUDACC__
/// Holds more values across its barrier than a block of 1,024 has registers for.
struct ManyRegisters {
  View<int, 1> data;

  ISOGRID_HD void operator()(Thread& t) const {
    int held[100];
    ISOGRID_UNROLL
    for (int i = 0; i < 100; ++i) held[i] = atomic_load(data(i));
    t.block().sync();
    ISOGRID_UNROLL
    for (int i = 0; i < 100; ++i) atomic_store(data(99 - i), held[i]);
  }
};

TEST_F(OnGpu, ABlockTooLargeForItsRegistersIsExplained) {
  EXPECT_TRUE(refuses<LaunchError>([&] { after_launch<ManyRegisters>(exec(), {1, 1024}, zeros(100)); },
                                   {"1024", "registers", "max_threads"}));
  EXPECT_EQ(after_launch<AddOwnRank>(exec(), {1, 32}, zeros(32)), count_up(32));
}
#endif

}  // namespace
}  // namespace isogrid::test
