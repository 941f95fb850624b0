#include <cstdint>

#include "kernel/results.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Atomics);

ISOGRID_HD int global_x(const Thread& t) { return t.block_idx().x * t.block_dim().x + t.thread_idx().x; }

template <class T>
struct Arithmetic {
  View<T, 1> cells;
  T first;

  ISOGRID_HD void operator()(Thread& t) const {
    const T own = first + static_cast<T>(global_x(t));
    atomic_add(cells(0), 3);
    atomic_sub(cells(1), 2);
    atomic_min(cells(2), own);
    atomic_max(cells(3), own);
    // What each thread swaps out is added up, so a value that is lost or doubled shows.
    atomic_add(cells(5), atomic_exchange(cells(4), 1));
    for (T seen = atomic_load(cells(6)), expected = seen + 1; seen != expected;) {
      expected = seen;
      seen = atomic_cas(cells(6), expected, expected + 1);
    }
  }
};

TYPED_TEST(Atomics, CountEveryThreadInEveryType) {
  const auto check = [&]<class T>(T first) {
    const std::vector<T> start{0, 5000, first + 500, first + 500, 7, 0, 0};
    const std::vector<T> end{3072, 2952, first, first + 1023, 1, 1030, 1024};
    EXPECT_EQ(after_launch<Arithmetic<T>>(this->exec(), {16, 64}, start, first), end);
  };
  check(-600);
  check(0x7fff'ff00U);
  check(-(std::int64_t{1} << 40));
  check((std::uint64_t{1} << 63) - 600);
  check(-600.5f);
  check(-600.25);
}

struct Bits {
  View<std::uint64_t, 1> cells;

  ISOGRID_HD void operator()(Thread& t) const {
    const std::uint64_t bit = std::uint64_t{1} << (global_x(t) % 40);
    atomic_or(cells(0), bit);
    atomic_and(cells(1), ~bit);
    atomic_xor(cells(2), bit);
  }
};

TYPED_TEST(Atomics, SetClearAndFlipBits) {
  EXPECT_EQ(after_launch<Bits>(this->exec(), {3, 20}, std::vector<std::uint64_t>{0, ~0ULL, 0}),
            (std::vector<std::uint64_t>{0xff'ffff'ffff, 0xffff'ff00'0000'0000, 0xff'fff0'0000}));
}

/// One thread of each block holds a lock across a barrier, while another counts with no atomic.
struct CountUnderLock {
  View<int, 1> cells;

  ISOGRID_HD void operator()(Thread& t) const {
    const int x = t.thread_idx().x;
    while (x == 0 && atomic_cas(cells(0), 0, 1) != 0) {
    }
    fence();
    t.block().sync();
    if (x == 1) cells(1) += 1;
    fence();
    t.block().sync();
    if (x == 0) atomic_store(cells(0), 0);
  }
};

TYPED_TEST(Atomics, ALockOrdersPlainAccesses) {
  EXPECT_EQ(after_launch<CountUnderLock>(this->exec(), {200, 4}, zeros(2)), (std::vector{0, 200}));
}

/// Each thread spins until the thread after it has had its turn, in its own block or the next.
struct CountDown {
  View<int, 1> turns;

  ISOGRID_HD void operator()(Thread& t) const {
    const int x = global_x(t);
    int after = 0;
    while (after == 0) after = atomic_load(turns(x + 1));
    atomic_store(turns(x), after + 1);
  }
};

TYPED_TEST(Atomics, ASpinningThreadLetsLaterThreadsAndBlocksRun) {
  std::vector<int> turns = zeros(121);
  turns.back() = 1;
  EXPECT_EQ(after_launch<CountDown>(this->exec(), {3, 40}, turns),
            tabulate(121, [](int i) { return 121 - i; }));
}

/// A barrier for the whole grid, across which each block keeps a value in its shared memory.
struct MeetInTheGrid {
  struct Shared {
    int kept;
  };
  View<int, 1> cells;

  ISOGRID_HD void operator()(Thread& t, Shared& s) const {
    const int block = t.block_idx().x, blocks = t.grid_dim().x;
    if (t.thread_idx().x == 0) {
      s.kept = block;
      atomic_add(cells(blocks), 1);
    }
    t.block().sync();
    while (!t.warp().all(atomic_load(cells(blocks)) == blocks)) {
    }
    if (t.thread_idx().x == 31) cells(block) = s.kept;
  }
};

TYPED_TEST(Atomics, SuspendedBlocksKeepTheirSharedMemory) {
  EXPECT_EQ(after_launch<MeetInTheGrid>(this->exec(), {6, 32}, zeros(7)), count_up(7));
}

}  // namespace
}  // namespace isogrid::test
