// Counts past 2^31. The emulator would take hours over them, and only a GPU has the memory for all.
#include "support/support.hpp"

namespace isogrid::test {
namespace {

constexpr Index many = (Index{1} << 31) + 1000;

struct MostlyOnes {
  ISOGRID_HD std::uint8_t operator()(Index i) const { return i == many - 2 ? 0 : 1; }
};

struct IsZero {
  ISOGRID_HD bool operator()(std::uint8_t value) const { return value == 0; }
};

template <class Exec>
void count_many(const Exec& exec) {
  Buffer<Index, 1> counts{exec, {2}}, found{exec, {1}};
  histogram(exec, generate(many, MostlyOnes{}), counts.view(), ValueRange{0, 1});
  EXPECT_EQ(download(exec, counts.view()), (std::vector<Index>{1, many - 1}));
  Buffer<std::uint8_t, 1> kept{exec, {5}};
  compact(exec, generate(many, MostlyOnes{}), IsZero{}, kept.view(), found.view());
  EXPECT_EQ(download(exec, found.view())[0], 1);
}

TEST(LongArrays, AreCountedAndCompacted) { count_many(Cpu{}); }

template <class Exec>
void scan_and_sort_many(const Exec& exec) {
  Buffer<std::uint8_t, 1> bytes{exec, {many}};
  transform(exec, generate(many, MostlyOnes{}), write(bytes.view()));
  Buffer<Index, 1> wide{exec, {many}}, count{exec, {1}};
  const auto last_three = [&] { return download(exec, wide.view().slice(0, many - 3, 3)); };
  inclusive_scan(exec, read(bytes.view()), wide.view());
  EXPECT_EQ(last_three(), (std::vector{many - 2, many - 2, many - 1}));

  Buffer<std::uint8_t, 1> keys{exec, {3}};
  Buffer<Index, 1> results{exec, {3}};
  reduce_by_key(exec, bytes.view(), wide.view(), max, keys.view(), results.view(), count.view());
  EXPECT_EQ(download(exec, results.view()), last_three());

  top_k(exec, bytes.view(), keys.view(), results.view(), SortOrder::ascending);
  EXPECT_EQ(download(exec, results.view()), (std::vector<Index>{many - 2, 0, 1}));
  if constexpr (!std::same_as<Exec, Cpu>) {
    argsort(exec, bytes.view(), wide.view());
    EXPECT_EQ(last_three(), (std::vector{many - 4, many - 3, many - 1}));
  }
}

// It takes 21 GiB: ask for it with --gtest_also_run_disabled_tests.
TEST(LongArrays, DISABLED_AreScannedAndSorted) { scan_and_sort_many(Cpu{}); }

#ifdef __CUDACC__
TEST_F(OnGpu, LongArraysAreCountedAndCompacted) { count_many(exec()); }

TEST_F(OnGpu, LongArraysAreScannedAndSorted) {
  try {
    scan_and_sort_many(exec());
  } catch (const OutOfMemory&) {
    GTEST_SKIP() << "this takes 60 GiB";
  }
}
#endif

}  // namespace
}  // namespace isogrid::test
