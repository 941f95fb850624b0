// What the planner decides, and steps that are put together before they have a source.
#include <atomic>

#include "chain/fixtures.hpp"

namespace isogrid::test {
namespace {

using detail::Edge;
using detail::Walk;

/// Planning reads no pixel.
auto frames(Index items, Index rows = 1080, Index cols = 1920) {
  static const Bgr pixel{};
  return read(View{&pixel, {items, rows, cols}});
}

template <class Chain>
detail::Nodes nodes_of(const Chain& chain) {
  return detail::nodes_of(detail::rewritten(chain.steps()));
}

const Affine slanted{{{0.98f, -0.2f, 90}, {0.2f, 0.98f, -70}}};
constexpr Size full_hd{.width = 1920, .height = 1080};

TEST(Planner, StoresABlurUnderAWarpOfAllOfIt) {
  detail::Nodes nodes = nodes_of(frames(4) | gaussian<7>(1.5f) | warp(slanted, full_hd));
  detail::plan_for_grid(nodes, {}, true);
  EXPECT_EQ(nodes[1].edge, Edge::tiled);
  EXPECT_EQ(nodes[2].edge, Edge::stored);
}

TEST(Planner, DoesNotStoreAFrameForASmallPatchOfIt) {
  detail::Nodes nodes = nodes_of(frames(1) | gaussian<7>(1.5f) | warp(slanted, {.width = 64, .height = 64}));
  EXPECT_EQ(detail::plan_for_cpu(nodes, Walk::tiles).workspace_bytes, 0U);
  EXPECT_EQ(nodes[2].edge, Edge::tiled);
}

TEST(Planner, TilesCheapValuesThatTheCacheCannotHoldUnderAWarp) {
  detail::Nodes nodes = nodes_of(frames(1) | multiply(0.5f) | warp(slanted, full_hd));
  detail::plan_for_cpu(nodes, Walk::tiles);
  EXPECT_EQ(nodes[1].edge, Edge::tiled);
}

TEST(Planner, TakesALargeBatchInPartsThatKeepTheBound) {
  const detail::Nodes chain = nodes_of(frames(1000) | gaussian<15>(1.5f) | warp(slanted, full_hd));
  detail::Nodes on_grid = chain, on_cpu = chain;
  const detail::Plan grid = detail::plan_for_grid(on_grid, {}, true),
                     cpu = detail::plan_for_cpu(on_cpu, Walk::tiles);
  EXPECT_GE(grid.items_at_once, 16) << "21 frames of floats fit";
  EXPECT_LE(grid.workspace_bytes, std::size_t{512} << 20);
  EXPECT_GT(cpu.workspace_bytes, 0U);
  EXPECT_LE(cpu.workspace_bytes, std::size_t{64} << 20);
}

TEST(Planner, TheCpuTakesAHugeImageInTiles) {
  detail::Nodes nodes = nodes_of(frames(1, 20'000, 20'000) | gaussian<15>(1.5f) | quarter_turns(1));
  EXPECT_EQ(detail::plan_for_cpu(nodes, Walk::tiles).workspace_bytes, 0U);
}

TEST(Planner, KeepsTheBoundBesideALargeImageThatAllItemsShare) {
  detail::Nodes nodes =
      nodes_of(frames(1, 4320, 7680) | gaussian<5> | warp(std::vector(64, slanted), full_hd) | gaussian<7> |
               resize({.width = 99, .height = 99}, area));
  EXPECT_LE(detail::plan_for_grid(nodes, {}, true).workspace_bytes, std::size_t{512} << 20);
}

TEST(Planner, StoresACostlyImageThatManyItemsAreMadeOf) {
  const auto small = frames(1) | resize({.width = 640, .height = 360}, linear_antialiased);
  const auto edge_on_grid = [](const auto& chain) {
    detail::Nodes nodes = nodes_of(chain);
    detail::plan_for_grid(nodes, {}, true);
    return nodes[1].edge;
  };
  EXPECT_EQ(edge_on_grid(small | crop(std::vector(200, Rect{0, 0, 224, 224}))), Edge::stored);
  EXPECT_EQ(edge_on_grid(small | per_item(std::vector(64, multiply(2.0f)))), Edge::stored);
}

TEST(Planner, StoresAMoveOfChannelsUnderAWarpOnTheCpu) {
  detail::Nodes nodes = nodes_of(frames(1) | reorder<1> | warp(slanted, full_hd));
  detail::plan_for_cpu(nodes, Walk::tiles);
  EXPECT_EQ(nodes[1].edge, Edge::stored);
}

TEST(Planner, StoresABlurThatAPatternWouldComputeAgain) {
  for (const Walk walk : {Walk::rows_twice, Walk::items}) {
    detail::Nodes nodes = nodes_of(frames(4) | gaussian<15>);
    detail::plan_for_cpu(nodes, walk);
    EXPECT_EQ(nodes.back().edge, Edge::stored);
  }
}

TEST(Planner, TakesAResizeOfNothingUnderAPad) {
  const auto padded = read(View<const float, 2>{nullptr, {0, 0}}) | resize({.width = 0, .height = 0}) |
                      pad({.left = 2, .top = 1}, 7);
  EXPECT_EQ(run(Cpu{}, padded), std::vector(2, 7.0f));
}

TEST(Planner, LeavesAThresholdInsideAnotherOperationAlone) {
  EXPECT_STREQ(nodes_of(frames(1) | sobel_magnitude | each_channel(threshold(9)))[1].traits().name, "sobel");
}

TEST(Planner, MovesASwapBehindAResizeAndAThresholdOntoASquare) {
  EXPECT_STREQ(nodes_of(frames(1) | swap_rb | resize(full_hd)).back().traits().name, "swap_rb");
  EXPECT_STREQ(nodes_of(frames(1) | sobel_magnitude | threshold(9))[1].traits().name, "sobel, squared");
}

struct Halved {
  float operator()(float value) const { return value / 2; }
};

TEST(Steps, ComposeWithoutASource) {
  const std::vector<Bgr> pixels = noise<Bgr>(6 * 8, 1);
  const auto image = read(View{pixels.data(), {6, 8}});
  const Size size{.width = 5, .height = 3};
  const auto prepare = resize(size) | swap_rb;
  const auto finish = each_channel(Halved{}) | (gaussian<3> | flip_up_down);
  EXPECT_TRUE(same_bits(
      run(Cpu{}, image | (prepare | finish)),
      by_definition(image | resize(size) | swap_rb | each_channel(Halved{}) | gaussian<3> | flip_up_down)));
}

struct CountedRoot {
  std::atomic<int>* calls;

  float operator()(std::uint8_t value) const {
    ++*calls;
    return isogrid::sqrt(static_cast<float>(value));
  }
};

TEST(Tabulate, CallsAnOperationForEachByteAndNotForEachPixel) {
  const std::vector<Bgr> pixels = noise<Bgr>(100 * 200, 1);
  const auto image = read(View{pixels.data(), {100, 200}});
  std::atomic<int> calls = 0;
  const auto scaled = multiply(Float3{1, 2, 3});
  const std::vector<Float3> values = run(Cpu{1}, image | tabulate(CountedRoot{&calls}) | scaled);
  EXPECT_EQ(calls, 3 * 256);
  EXPECT_TRUE(same_bits(values, by_definition(image | each_channel(CountedRoot{&calls}) | scaled)));
}

TEST(InPlace, PlanesMayChangePlaces) {
  std::vector<float> a{1, 2}, b{3, 4};
  const View<float, 2> red{a.data(), {1, 2}}, blue{b.data(), {1, 2}};
  transform(Cpu{}, read_planes(red, blue) | add(10), write_planes(blue, red));
  EXPECT_EQ(a, (std::vector<float>{13, 14}));
  EXPECT_EQ(b, (std::vector<float>{11, 12}));
}

}  // namespace
}  // namespace isogrid::test
