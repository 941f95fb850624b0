#include "reduce/reference.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(LargeReduction);

struct AsInt {
  ISOGRID_HD int operator()(Index i) const { return static_cast<int>(i); }
};

TYPED_TEST(LargeReduction, TheMaximumOfAllIntsButOneIsTheLast) {
  EXPECT_EQ(reduce(this->exec(), generate((Index{1} << 31) - 1, AsInt{}), max).get(), 2'147'483'646);
}

struct Peak {
  ISOGRID_HD std::uint8_t operator()(Index row, Index col) const { return row == 65'536 && col == 3 ? 2 : 1; }
};

TEST(LongReduction, IndexesAndSumsGoPastTwoToThe32) {
  EXPECT_EQ(reduce(Cpu{}, generate(Extents{65'537, 65'536}, Peak{}), argmax, sum).get(),
            (Tuple{Located<std::uint8_t>{2, (Index{1} << 32) + 3}, std::uint64_t{65'537} * 65'536 + 1}));
}

struct Rough {
  ISOGRID_HD float operator()(Index row, Index col) const {
    return static_cast<float>((row + col * 7919) % 10'007) / 3;
  }
};

TEST(LongReduction, AnyThreadCountAndAnyOrderOfBlocksGiveTheSameBits) {
  // Long enough that each block of a grid takes several steps.
  const auto chain = generate(Extents{4100, 8001}, Rough{});
  const auto both_of = [&](const auto& exec) { return reduce(exec, chain, sum, Fingerprint{}).get(); };
  const auto expected = both_of(Cpu{1});
  for (const int threads : {2, 3, 16}) EXPECT_EQ(both_of(Cpu{threads}), expected);
  EXPECT_EQ(both_of(Emulator{ThreadOrder::shuffled, 5}), expected);
  // Alone, a sum gets so many short blocks that they are folded in two levels.
  EXPECT_EQ(reduce(Emulator{ThreadOrder::reversed}, chain, sum).get(), get<0>(expected));
}

struct Rare {
  ISOGRID_HD bool operator()(int value) const { return value % 1001 == 0; }
};

TEST(LongReduction, CompactionKeepsItsOrderInAnyOrderOfBlocks) {
  for (const ThreadOrder order : {ThreadOrder::reversed, ThreadOrder::shuffled}) {
    const Emulator exec{order};
    Buffer<int, 1> kept{exec, {2000}}, kept_count{exec, {1}};
    compact(exec, generate(1001 * 1100, AsInt{}), Rare{}, kept.view(), kept_count.view());
    ASSERT_EQ(download(exec, kept_count.view())[0], 1100);
    const std::vector<int> values = download(exec, kept.view());
    for (int i = 0; i < 1100; ++i) ASSERT_EQ(values[i], i * 1001);
  }
}

}  // namespace
}  // namespace isogrid::test
