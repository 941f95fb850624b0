#include <limits>

#include "reduce/reference.hpp"

namespace isogrid::test {
namespace {

/// The checks come before any executor's code, so one executor serves.
class ReduceRefusal : public ::testing::Test {
 protected:
  void SetUp() override { fill(exec, results.view(), 7); }
  void TearDown() override { EXPECT_EQ(download(exec, results.view()), std::vector<std::uint8_t>(300, 7)); }

  void argmin_into(View<const std::uint8_t, 2> from, View<std::uint8_t, 1> to, int axis) const {
    reduce_into(exec, read(from), to, along(axis), argmin);
  }

  View<std::uint8_t, 1> first(Index count) { return results.view().slice(0, 0, count); }

  const Emulator exec;
  Buffer<std::uint8_t, 2> image{exec, {4, 300}};
  Buffer<std::uint8_t, 1> results{exec, {300}};
};

TEST_F(ReduceRefusal, AnAxisThatTheChainLacks) {
  for (const int axis : {2, -3})
    EXPECT_TRUE(
        refuses<ShapeError>([&] { argmin_into(image.view(), first(4), axis); }, {"4 x 300", "-2 to 1"}));
}

TEST_F(ReduceRefusal, AViewOfOtherExtents) {
  EXPECT_TRUE(
      refuses<ShapeError>([&] { argmin_into(image.view(), first(299), 0); }, {"gives 300", "is 299"}));
}

TEST_F(ReduceRefusal, AnIndexThatItsViewCannotHold) {
  EXPECT_TRUE(refuses<ValueError>([&] { argmin_into(image.view(), first(4), 1); }, {"299", "255", "wider"}));
  const auto unequal = read(image.view()) | crop({Rect{0, 0, 300, 4}, Rect{0, 0, 1, 1}});
  EXPECT_TRUE(refuses<ValueError>([&] { reduce_into(exec, unequal, first(2), each_item, argmin); },
                                  {"255", "wider"}));
}

TEST_F(ReduceRefusal, AnOperationThatThrowsLeavesTheNextSumRight) {
  const auto count_ones = [&](Index failing) {
    const auto one = [failing](Index i) { return i == failing ? throw Error{"planted"} : 1; };
    return reduce(exec, generate(100'000, one), sum).get();
  };
  EXPECT_TRUE(refuses<Error>([&] { count_ones(60'000); }, {"planted"}));
  EXPECT_EQ(count_ones(-1), 100'000);
}

struct OwnEquality {
  int id;

  bool operator==(const OwnEquality& other) const { return id == other.id; }
};

TEST(KeysAndValues, MayHaveAnOrdinaryEqualityOrBeHalfs) {
  EXPECT_TRUE((Tuple{OwnEquality{1}, 2} == Tuple{OwnEquality{1}, 2}));
  EXPECT_FALSE((KeyValue{1, OwnEquality{1}} == KeyValue{1, OwnEquality{2}}));
  const Half nan{std::numeric_limits<float>::quiet_NaN()};
  EXPECT_TRUE(detail::beats(less, nan, Half{1}));
  EXPECT_FALSE(detail::beats(less, Half{1}, nan));
}

TEST_F(ReduceRefusal, MemoryOfTheHost) {
  std::uint8_t host[300]{};
  EXPECT_TRUE(refuses<SpaceError>([&] { argmin_into(image.view(), {host, {300}}, 0); }, {"host", "device"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { argmin_into({host, {1, 300}}, first(300), 0); }, {"host", "device"}));
}

TEST_F(ReduceRefusal, ResultsThatOverlapTheInput) {
  const auto input = results.view().reshape(Extents{1, 300});
  EXPECT_TRUE(refuses<SpaceError>([&] { argmin_into(input, first(300), 0); }, {"reduce_into", "overlaps"}));
}

TEST_F(ReduceRefusal, ImagesOfSeveralSizesAsOneWhole) {
  const std::vector<Rect> boxes{{.x = 0, .y = 0, .width = 1, .height = 1},
                                {.x = 0, .y = 0, .width = 2, .height = 1}};
  const auto chain = read(image.view()) | crop(boxes);
  EXPECT_TRUE(
      refuses<ShapeError>([&] { reduce_into(exec, chain, first(1), count); }, {"one size", "each_item"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { return chain | where(image.view()); }, {"where", "one size"}));
}

TEST_F(ReduceRefusal, AMaskOfOtherExtents) {
  EXPECT_TRUE(
      refuses<ShapeError>([&] { return read(image.view()) | where(first(5)); }, {"mask of 5", "4 x 300"}));
}

TEST_F(ReduceRefusal, ACountThatIsNotOneWideEnoughElement) {
  const auto compact_into = [&](View<std::uint8_t, 1> kept, View<std::uint8_t, 1> kept_count) {
    compact(exec, read(image.view().slice(0, 1, 3)), kept, kept_count);
  };
  EXPECT_TRUE(refuses<ShapeError>([&] { compact_into(first(9), image.view()[0]); }, {"300 elements"}));
  EXPECT_TRUE(refuses<ValueError>([&] { compact_into(image.view()[0], first(1)); }, {"300", "255"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { compact_into(first(9), first(1)); }, {"compact", "overlaps"}));
}

}  // namespace
}  // namespace isogrid::test
