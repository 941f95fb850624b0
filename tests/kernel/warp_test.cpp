#include <array>
#include <cstdint>

#include "kernel/results.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Warps);

enum class Kind { lane, up, down, flip };

struct Shuffle {
  View<int, 1> out;
  Kind kind;
  int operand, width;

  ISOGRID_HD void operator()(Thread& t) const {
    const int rank = t.block().rank();
    const Warp warp = t.warp();
    switch (kind) {
      case Kind::lane: out(rank) = warp.shuffle(rank, operand, width); break;
      case Kind::up: out(rank) = warp.shuffle_up(rank, operand, width); break;
      case Kind::down: out(rank) = warp.shuffle_down(rank, operand, width); break;
      case Kind::flip: out(rank) = warp.shuffle_xor(rank, operand, width); break;
    }
  }
};

TYPED_TEST(Warps, ShuffleDownBy16LeavesTheUpperLanesTheirOwn) {
  EXPECT_EQ(after_launch<Shuffle>(this->exec(), {1, 64}, zeros(64), Kind::down, 16, 32),
            tabulate(64, [](int i) { return i % 32 < 16 ? i + 16 : i; }));
}

TYPED_TEST(Warps, ShufflesKeepToTheirSegments) {
  for (const int width : {1, 2, 8, 32})
    for (const int by : {0, 1, 3, 8, 19, 31}) {
      const auto shuffled = [&](Kind kind) {
        return after_launch<Shuffle>(this->exec(), {1, {8, 4, 2}}, zeros(64), kind, by, width);
      };
      SCOPED_TRACE(::testing::Message() << "width " << width << ", by " << by);
      EXPECT_EQ(shuffled(Kind::lane), tabulate(64, [&](int i) { return i / width * width + by % width; }));
      EXPECT_EQ(shuffled(Kind::up), tabulate(64, [&](int i) { return i % width >= by ? i - by : i; }));
      EXPECT_EQ(shuffled(Kind::down),
                tabulate(64, [&](int i) { return i % width + by < width ? i + by : i; }));
      EXPECT_EQ(shuffled(Kind::flip),
                tabulate(64, [&](int i) { return (i ^ by) / width <= i / width ? i ^ by : i; }));
    }
}

TYPED_TEST(Warps, ASourceLaneWrapsAround) {
  EXPECT_EQ(after_launch<Shuffle>(this->exec(), {1, 32}, zeros(32), Kind::lane, -1, 32), std::vector(32, 31));
  EXPECT_EQ(after_launch<Shuffle>(this->exec(), {1, 32}, zeros(32), Kind::lane, 34, 32), std::vector(32, 2));
}

template <class T>
struct SwapNeighbours {
  View<T, 1> data;

  ISOGRID_HD void operator()(Thread& t) const {
    T& own = data(t.thread_idx().x);
    own = t.warp().shuffle_xor(own, 1);
  }
};

TYPED_TEST(Warps, ShufflesCarryAnyTriviallyCopyableType) {
  const auto expect_swapped = [&](auto make) {
    EXPECT_EQ(after_launch<SwapNeighbours<decltype(make(0))>>(this->exec(), {1, 32}, tabulate(32, make)),
              tabulate(32, [&](int i) { return make(i ^ 1); }));
  };
  expect_swapped([](int i) { return std::array<double, 3>{i / 7.0, 1e100 * i, -1.0 * i}; });
  expect_swapped([](int i) { return std::array<std::uint8_t, 5>{1, 2, 3, 4, static_cast<std::uint8_t>(i)}; });
}

using Votes = std::array<std::uint32_t, 5>;

/// Threads from `voters` on return at once.
struct Vote {
  View<Votes, 1> out;
  int voters;

  ISOGRID_HD void operator()(Thread& t) const {
    const int x = t.thread_idx().x;
    if (x >= voters) return;
    const Warp warp = t.warp();
    out(x) = {warp.ballot(x % 2 == 0), warp.any(x == 33) ? 1U : 0U, warp.all(x != 5) ? 1U : 0U,
              warp.match(x / 8), warp.match(std::int64_t{x % 2} << 40)};
  }
};

TYPED_TEST(Warps, VotesCountOnlyTheLanesThatAreThere) {
  const auto expected = tabulate(44, [](int x) {
    const std::uint32_t present = x < 32 ? 0xffffffff : 0xfff, second = x < 32 ? 0 : 1;
    return Votes{0x55555555 & present, second, second, (0xffU << (x % 32 / 8 * 8)) & present,
                 (0x55555555U << (x % 2)) & present};
  });
  for (const int threads : {44, 96})
    EXPECT_EQ(after_launch<Vote>(this->exec(), {1, threads}, std::vector<Votes>(44), 44), expected);
}

/// Even and odd lanes go their own ways, with different numbers of calls, and meet again.
struct Diverge {
  struct Shared {
    int values[64];
  };
  View<int, 1> out;

  ISOGRID_HD void operator()(Thread& t, Shared& s) const {
    const int x = t.thread_idx().x;
    int value = x;
    if (x % 2 == 0) {
      for (int bits = 2; bits < 32; bits *= 2) value += t.warp(0x55555555).shuffle_xor(value, bits);
    } else {
      value = t.warp(0xaaaaaaaa).shuffle(value, 7);
    }
    s.values[x] = value;
    t.warp().sync();
    value = s.values[x ^ 1];
    t.block().sync();
    out(x) = value + 1000 * s.values[(x + 32) % 64];
  }
};

TYPED_TEST(Warps, MasksLetLanesDiverge) {
  const auto value = [](int x) { return x % 2 == 0 ? 240 + x / 32 * 512 : x / 32 * 32 + 7; };
  EXPECT_EQ(after_launch<Diverge>(this->exec(), {1, 64}, zeros(64)),
            tabulate(64, [&](int x) { return value(x ^ 1) + 1000 * value((x + 32) % 64); }));
}

}  // namespace
}  // namespace isogrid::test
