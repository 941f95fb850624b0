#include <cmath>
#include <cstdint>
#include <type_traits>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

static_assert(std::is_trivial_v<Tuple<int, Tuple<float, char>>> && std::is_trivial_v<Ranking<2, float, int>>);
static_assert(Tuple{1, 2.5} == Tuple{1, 2.5} && Tuple{1, 2.5} != Tuple{1, 3.5});

TEST(Tuple, BindsByValueAndByReference) {
  Tuple pair{1, Tuple{2.5, 'c'}};
  auto& [number, inner] = pair;
  number = 7;
  const auto [real, letter] = inner;
  EXPECT_EQ(get<0>(pair), 7);
  EXPECT_EQ(real, 2.5);
  EXPECT_EQ(letter, 'c');
}

TEST(Ranking, KeepsTheBestWithEarlierKeysAhead) {
  Ranking<3, int, char> best{};
  best.insert(5, 'a', less);
  best.insert(5, 'b', less);
  EXPECT_EQ(best, (Ranking<3, int, char>{{{5, 'a'}, {5, 'b'}}, 2}));
  best.insert(9, 'c', less);
  best.insert(1, 'd', less);
  best.insert(5, 'e', less);
  EXPECT_EQ(best, (Ranking<3, int, char>{{{1, 'd'}, {5, 'a'}, {5, 'b'}}, 3}));
}

TEST(Ranking, PutsNanFirst) {
  Ranking<2, float, int> best{};
  int index = 0;
  for (const float key : {3.0F, NAN, 1.0F, 5.0F}) best.insert(key, index++, greater);
  EXPECT_EQ(best[0].value, 1);
  EXPECT_EQ(best[1].value, 3);
}

TEST(Operators, KeepTheTypeOfTheirTerms) {
  EXPECT_EQ(plus(Vec{1.0F, 2.0F}, Vec{0.5F, 4.0F}), (Vec{1.5F, 6.0F}));
  EXPECT_EQ(plus(std::uint8_t{200}, std::uint8_t{100}), 44);
  EXPECT_EQ(bit_and(12, 10), 8);
  EXPECT_EQ(bit_or(12, 10), 14);
}

TEST(Popcount, CountsEveryWidth) {
  EXPECT_EQ(popcount(std::uint8_t{0xF1}), 5);
  EXPECT_EQ(popcount(0x8000'0001U), 2);
  EXPECT_EQ(popcount(~std::uint64_t{0}), 64);
}

}  // namespace
}  // namespace isogrid::test
