#include "kernel/results.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(BlockStyle);

struct Reverse {
  struct Shared {
    int tile[1024];
  };
  View<int, 1> data;

  ISOGRID_HD void operator()(Block& b, Shared& s) const {
    const int base = (b.block_idx().x + b.grid_dim().x * b.block_idx().y) * b.size();
    b.each_thread([&](Dim3 t) { s.tile[b.rank(t)] = data(base + b.rank(t)); });
    b.each_thread([&](Dim3 t) { data(base + b.rank(t)) = s.tile[b.size() - 1 - b.rank(t)]; });
  }
};

TYPED_TEST(BlockStyle, ABarrierFollowsEachStep) {
  for (const Dim3 threads : {Dim3{1}, Dim3{33}, Dim3{256}, Dim3{17, 3}, Dim3{5, 4, 3}}) {
    const int size = static_cast<int>(threads.count());
    EXPECT_EQ(after_launch<Reverse>(this->exec(), {{3, 2}, threads}, count_up(6 * size)),
              tabulate(6 * size, [&](int i) { return i / size * size + size - 1 - i % size; }));
  }
}

struct MarkFirst {
  View<int, 1> marks;
  int count;

  ISOGRID_HD void operator()(Block& b) const {
    b.first_threads(count, [&](Dim3 t) { marks(b.rank(t)) += 1; });
  }
};

TYPED_TEST(BlockStyle, FirstThreadsGoesByRank) {
  for (const int count : {-1, 0, 1, 5, 7, 20, 21, 60, 1000})
    EXPECT_EQ(after_launch<MarkFirst>(this->exec(), {1, {5, 4, 3}}, zeros(60), count),
              tabulate(60, [&](int i) { return i < count ? 1 : 0; }));
}

/// Each thread keeps its value and its running sum from step to step.
struct ExclusiveScan {
  struct State {
    int own;
    int sum;
  };
  View<int, 1> data;

  ISOGRID_HD void operator()(Block& b) const {
    int* const sums = b.dynamic_shared<int>();
    const int base = b.block_idx().x * b.size();
    PerThread<State> state{b};
    PerThread<int> start{b, 1000};
    b.each_thread([&](Dim3 t) { state[t].own = state[t].sum += data(base + b.rank(t)); });
    for (int reach = 1; reach < b.size(); reach *= 2) {
      b.each_thread([&](Dim3 t) { sums[b.rank(t)] = state[t].sum; });
      b.each_thread([&](Dim3 t) { state[t].sum += b.rank(t) >= reach ? sums[b.rank(t) - reach] : 0; });
    }
    b.each_thread([&](Dim3 t) { data(base + b.rank(t)) = start[t] + state[t].sum - state[t].own; });
  }
};

TYPED_TEST(BlockStyle, PerThreadStateCrossesBarriers) {
  const Grid grid{.blocks = 3, .threads = {10, 7}, .dynamic_shared_bytes = 70 * sizeof(int)};
  EXPECT_EQ(after_launch<ExclusiveScan>(this->exec(), grid, std::vector<int>(210, 2)),
            tabulate(210, [](int i) { return 1000 + 2 * (i % 70); }));
}

struct CountThreads {
  struct Shared {
    int count;
  };
  View<int, 1> totals;

  ISOGRID_HD void operator()(Block& b, Shared& s) const {
    b.once([&] { s.count = 0; });
    b.each_thread([&](Dim3) { atomic_add(s.count, 1); });
    b.once([&] {
      atomic_add(totals(0), s.count);
      atomic_add(totals(1), 1);
    });
  }
};

TYPED_TEST(BlockStyle, OnceRunsOnceAndAtomicsStayAtomic) {
  EXPECT_EQ(after_launch<CountThreads>(this->exec(), {50, {32, 3}}, zeros(2)), (std::vector{50 * 96, 50}));
}

TYPED_TEST(BlockStyle, HasTheSameLimits) {
  EXPECT_TRUE(refuses<LaunchError>([&] { after_launch<Reverse>(this->exec(), {1, 1025}, zeros(1025)); },
                                   {"1025", "1024"}));
  EXPECT_TRUE(refuses<LaunchError>([&] { after_launch<Reverse>(this->exec(), {1, 1, 230'000}, zeros(1)); },
                                   {"4096 + 230000", "232448"}));
}

}  // namespace
}  // namespace isogrid::test
