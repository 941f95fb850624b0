#include <atomic>
#include <deque>
#include <latch>
#include <memory>
#include <mutex>
#include <numeric>
#include <ranges>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

template <class Exec>
class HostLoop : public On<Exec> {};
TYPED_TEST_SUITE(HostLoop, ::testing::Types<Cpu>, ExecutorName);

TYPED_TEST(HostLoop, OneThreadKeepsIndexOrder) {
  std::vector<int> values(100'001), expected(values.size());
  std::iota(expected.begin(), expected.end(), 0);
  int *const before = values.data(), *const after = before + 1;
  for_each(Cpu{1}, 100'000, [=](Index i) { after[i] = before[i] + 1; });
  EXPECT_TRUE(same_bits(values, expected));

  values.assign(values.size(), 0);
  for_each(Cpu{1}, Extents{10, 100, 100}, [=](Thread&, int z, int y, int x) {
    const int i = (z * 100 + y) * 100 + x;
    after[i] = before[i] + 1;
  });
  EXPECT_TRUE(same_bits(values, expected));
}

TEST(ForEachOnCpu, SpreadsEvenTwoCallsOverThreads) {
  if (Cpu{}.threads() < 2) GTEST_SKIP() << "one core";
  std::latch both_running{2};
  std::thread::id ids[2];
  for_each(Cpu{}, 2, [&](Index i) {
    ids[i] = std::this_thread::get_id();
    both_running.arrive_and_wait();
  });
  EXPECT_NE(ids[0], ids[1]);
}

TEST(ForEachOnCpu, NestsFromSeveralHostThreadsWithoutAddingAny) {
  constexpr int callers = 3;
  std::atomic<int> calls = 0, running = 0;
  std::atomic<bool> too_many = false;
  const int cores = Cpu{}.threads();
  const auto innermost = [&](Index) {
    if (++running > callers + cores - 1) too_many = true;
    std::this_thread::yield();
    ++calls;
    --running;
  };
  std::vector<std::jthread> threads(callers);
  for (auto& thread : threads)
    thread = std::jthread{[&] {
      const Cpu exec;
      for_each(exec, 8, [&](Index) { for_each(Cpu{2}, 8, [&](Index) { for_each(exec, 8, innermost); }); });
    }};
  threads.clear();
  EXPECT_EQ(calls, callers * 8 * 8 * 8);
  EXPECT_FALSE(too_many);
}

template <class Exec>
void expect_exception_reaches_caller(const Exec& exec) {
  std::atomic<int> calls = 0;
  const auto fails_at = [&](Index bad) {
    for_each(exec, 10'000, [&calls, bad](Index i) {
      if (i == bad) throw std::domain_error{"index " + std::to_string(i)};
      ++calls;
    });
  };
  EXPECT_TRUE(refuses<std::domain_error>([&] { fails_at(9'999); }, {"index 9999"}));
  EXPECT_TRUE(
      refuses<std::domain_error>([&] { for_each(Cpu{}, 1, [&](Index) { fails_at(7); }); }, {"index 7"}));
  calls = 0;
  fails_at(-1);
  EXPECT_EQ(calls, 10'000);
}

TEST(ForEachOnCpu, AnExceptionReachesTheCaller) {
  expect_exception_reaches_caller(Cpu{});
  expect_exception_reaches_caller(Emulator{});
}

void negate(int& value) { value = -value; }

TEST(ForEachOnCpu, TakesStandardContainers) {
  std::vector<bool> bits(100'003);
  for_each(Cpu{}, bits.begin() + 3, bits.end(), [](bool& bit) { bit = !bit; });
  for_each(Cpu{}, bits.begin(), bits.begin() + 10, [](auto&& bit) { bit.flip(); });
  EXPECT_EQ(std::ranges::count(bits, true), 100'003 - 7);

  std::deque<int> queue(5000, 1);
  for_each(Cpu{}, queue.begin(), queue.end(),
           [step = std::make_unique<int>(2)](int& value) { value += *step; });
  EXPECT_EQ(queue, std::deque<int>(5000, 3));

  int array[2] = {1, 2};
  for_each(Cpu{}, array, array + 2, negate);
  EXPECT_EQ(array[1], -2);

  std::vector<int> on_host(3);
  EXPECT_TRUE(refuses<SpaceError>([&] { for_each(Emulator{}, on_host.begin(), on_host.end(), [](int&) {}); },
                                  {"host memory"}));
}

#if !defined(__clang__) || __clang_major__ >= 16  // Before that, clang cannot compile the views of libstdc++.
TEST(ForEachOnCpu, TakesARangeWhoseDifferenceIsWiderThanAnIndex) {
  const auto numbers = std::views::iota(Index{1}, Index{101});
  Index sum = 0;
  for_each(Cpu{1}, numbers.begin(), numbers.end(), [&](Index number) { sum += number; });
  EXPECT_EQ(sum, 5050);
}
#endif

TEST(ForEachOnCpu, TakesExtentsInBareBraces) {
  const std::size_t rows = 2;
  std::vector<int> visits;
  const auto visit = [&](int row, int col) { visits.push_back(10 * row + col); };
  for_each(Cpu{1}, {rows, 3}, visit);
  EXPECT_EQ(visits, (std::vector{0, 1, 2, 10, 11, 12}));
  EXPECT_EQ(launch_shape(Cpu{1}, {rows, 3}, visit).threads, (Dim3{3, 2}));
}

TEST(ForEachOnCpu, RefusesToWrapAShortIndex) {
  int sum = 0;
  const auto add_byte = [&](std::uint8_t byte) { sum += byte; };
  for_each(Cpu{1}, 256, add_byte);
  EXPECT_TRUE(refuses<ShapeError>([&] { for_each(Cpu{1}, 257, add_byte); }, {"257", "256"}));
  EXPECT_EQ(sum, 255 * 128);
  EXPECT_TRUE(
      refuses<ShapeError>([] { for_each(Cpu{1}, {2, 32'769}, [](int, short) {}); }, {"index 1", "32768"}));
}

/// Prints what the calls wrote to stderr between two marks. The warning comes once, so each needs a process.
[[noreturn]] void cut_twice(bool warn) {
  const auto nothing = [](Index) {};
  std::cerr << '<';
  launch_shape(Emulator{}, 100, nothing, {.blocks = 8, .threads = 32});
  for_each(Emulator{}, 100, nothing, {.blocks = 4, .threads = 32});
  for_each(Emulator{}, 100, nothing, {.blocks = 9, .threads = 32, .warn = warn});
  for_each(Emulator{}, 100, nothing, {.blocks = 7, .threads = 32, .warn = warn});
  std::cerr << '>';
  std::_Exit(0);
}

TEST(ForEachDeathTest, WarnsOnceOfACutGridUnlessSilenced) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const ::testing::ExitedWithCode ends{0};
  EXPECT_EXIT(cut_twice(true), ends,
              "<isogrid: warning: for_each: 9 x 1 x 1 blocks[^\n]* 4 x 1 x 1 run[^\n]*\n>");
  EXPECT_EXIT(cut_twice(false), ends, "<>");
  EXPECT_EXIT((setenv("ISOGRID_NO_WARNINGS", "1", 1), cut_twice(true)), ends, "<>");
}

}  // namespace
}  // namespace isogrid::test
