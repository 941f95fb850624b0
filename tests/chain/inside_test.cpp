// Seeing inside a chain: `describe`, and taps wherever they stand.
#include <gmock/gmock.h>

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "chain/fixtures.hpp"

namespace {

struct Halved {
  float operator()(float v) const { return v / 2; }
};

}  // namespace

namespace isogrid::test {
namespace {

using Floats = std::vector<float>;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::StartsWith;

/// The lines under the heading, with a bar between the columns.
template <class Chain>
std::vector<std::string> described(const Chain& chain) {
  std::istringstream table{describe(chain)};
  std::vector<std::string> lines;
  std::string line;
  for (std::getline(table, line); std::getline(table, line); lines.push_back(line))
    for (std::size_t gap = line.find("  ", line.find_first_not_of(' ')); gap != std::string::npos;
         gap = line.find("  ", gap))
      line.replace(gap, line.find_first_not_of(' ', gap) - gap, "|");
  return lines;
}

TEST(Describe, GivesStepsTypesShapesAndEdges) {
  const Buffer<Bgr, 2> frame{Cpu{}, {40, 60}};
  EXPECT_THAT(described(read(frame.view()) | crop({Rect{0, 0, 9, 9}, Rect{0, 0, 5, 9}}) |
                        resize({.width = 8, .height = 6}) | each_channel(Halved{}) | divide(2) | cast<Half>),
              ElementsAre("0 read|Vec<uint8, 3>|40 x 60|inlined|inlined",
                          "1 crop|Vec<uint8, 3>|2 of any size|line buffer|inlined",
                          "2 resize linear|Vec<float, 3>|2 x 6 x 8|inlined|inlined",
                          StartsWith("3 each_channel|Vec<float, 3>|2 x 6 x 8|"), StartsWith("4 divide|"),
                          StartsWith("5 cast|Vec<Half, 3>|"), "in all|one pass|one pass"));
}

TEST(Describe, AStepsEdgeDependsOnWhatFollowsIt) {
  const Buffer<float, 2> image{Cpu{}, {1024, 1024}};
  const auto blurred = read(image.view()) | gaussian<7>();
  EXPECT_THAT(described(blurred), ElementsAre("0 read|float|1024 x 1024|line buffer|inlined",
                                              "1 filter down|float|1024 x 1024|inlined|shared memory",
                                              EndsWith("|inlined|inlined"), "in all|one pass|one pass"));
  EXPECT_THAT(described(blurred | warp(Affine{}, {.width = 1024, .height = 1024})),
              ElementsAre(StartsWith("0 read|"), StartsWith("1 filter down|"), EndsWith("|stored"),
                          StartsWith("2 warp|"), EndsWith("|4096 KiB stored")));
}

TEST(Describe, IndentsTheOtherChainsThatAStepReads) {
  const Buffer<float, 2> image{Cpu{}, {4, 6}};
  EXPECT_THAT(described(read(image.view()) | select(read(image.view()) | flip_up_down, 0)),
              ElementsAre(StartsWith("0 read|"), StartsWith("  0 read|"), StartsWith("  1 flip|"),
                          StartsWith("1 zip|"), StartsWith("1 select|"), StartsWith("in all|")));
}

TEST(ExtentsOf, AddsAndDropsLeadingAxesOfOne) {
  const Buffer<float, 4> batch{Cpu{}, {1, 2, 4, 6}};
  const auto turned = read(batch.view()) | transpose;
  static_assert(Chain<decltype(turned)> && !Chain<decltype(batch.view())>);
  EXPECT_EQ(extents_of<3>(turned), (Extents{2, 6, 4}));
  EXPECT_EQ(extents_of<5>(turned), (Extents{1, 1, 2, 6, 4}));
  EXPECT_EQ(extents_of<2>(read(batch.view()[0][0][0])), (Extents{1, 6}));
  EXPECT_TRUE(refuses<ShapeError>([&] { extents_of<2>(turned); }, {"extents_of", "2 x 6 x 4", "ask for 3"}));
}

TEST(ExtentsOf, NeedsImagesOfOneSizeOrNone) {
  const Buffer<float, 2> image{Cpu{}, {4, 6}};
  const auto boxes = read(image.view()) | crop({Rect{0, 0, 2, 2}, Rect{0, 0, 3, 2}});
  EXPECT_TRUE(refuses<ShapeError>([&] { extents_of<3>(boxes); }, {"extents_of", "resize"}));
  EXPECT_EQ(extents_of<3>(boxes | resize({.width = 5, .height = 7})), (Extents{2, 7, 5}));
  EXPECT_EQ(extents_of<3>(read(image.view()) | crop(std::vector<Rect>{})).count(), 0);
}

class Taps : public ::testing::Test {
 public:
  Cpu exec;
  Floats values{1, 2, 3, 4, 5, 6}, first = Floats(6), second = Floats(6);
  View<float, 2> input{values.data(), {2, 3}}, one{first.data(), {2, 3}}, other{second.data(), {2, 3}};
};

TEST_F(Taps, AreWrittenFromAnyInputOfAnyPattern) {
  const auto sums = zip(read(input) | tap(one) | add(1) | tap(other), input) | plus;
  EXPECT_EQ(reduce(exec, sums, ig::max).get(), 13);
  EXPECT_EQ(first, values);
  EXPECT_EQ(second, (Floats{2, 3, 4, 5, 6, 7}));

  Floats kept(6);
  int kept_count = 0;
  values[0] = 0;
  compact(exec, read(input) | where(read(input) | tap(one)), View{kept.data(), {6}}, View{&kept_count, {1}});
  EXPECT_EQ(kept_count, 5);
  EXPECT_EQ(first, values);
}

TEST_F(Taps, SeeTheOldValuesOfAChainInPlace) {
  const Floats old = values;
  transform(exec, read(input) | tap(one) | add(1), write(input));
  EXPECT_EQ(first, old);
  EXPECT_EQ(values, (Floats{2, 3, 4, 5, 6, 7}));
}

TEST_F(Taps, CutOrFillOutImagesOfSeveralSizes) {
  const auto boxes = read(input) | crop({Rect{2, 0, 1, 2}, Rect{0, 1, 9, 1}});
  EXPECT_EQ(reduce(exec, boxes | tap(one.reshape({2, 1, 3})), each_item, count).get(),
            (std::vector<Index>{2, 9}));
  EXPECT_EQ(first, (Floats{3, 0, 0, 4, 5, 6}));
}

TEST_F(Taps, AreRefusedUnlessTheyFitAndStandApart) {
  EXPECT_TRUE(
      refuses<ShapeError>([&] { return read(input) | tap(one.slice(0, 0, 1)); }, {"tap", "2 x 3", "1 x 3"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { transform(exec, read(input) | tap(input) | add(1), write(one)); },
                                  {"tap", "overlaps"}));
  EXPECT_TRUE(
      refuses<SpaceError>([&] { run(exec, zip(read(input) | tap(one), one) | plus); }, {"tap overlaps"}));
  const View<float, 2> on_device{first.data(), {2, 3}, Space::device};
  EXPECT_TRUE(
      refuses<SpaceError>([&] { run(exec, read(input) | tap(on_device)); }, {"tap", "device memory"}));
  EXPECT_EQ(first, Floats(6));
}

}  // namespace
}  // namespace isogrid::test
