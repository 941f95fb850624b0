// Steps whose sizes or parameters differ from item to item, Pillow's resizes, and samples that are not
// bilinear: each executor against the definitions. tests/python holds the same steps to Pillow and NumPy.

#include <cmath>

#include "chain/frames.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(EachItem);

TYPED_TEST(EachItem, PillowInBothOrdersAndAtEveryRatio) {
  const Frames<Bgr> colors{this->exec(), {{70, 150}, {160, 31}, {3, 2}, {9, 2600}, {37, 41}}};
  for (const Size size :
       {Size{.width = 41, .height = 37}, Size{.width = 3, .height = 5}, Size{.width = 130, .height = 2}})
    EXPECT_TRUE(is_as_defined(this->exec(), colors, resize(size, pillow_bicubic)));
  const Frames<std::uint8_t> grays{this->exec(), {{90, 20}, {20, 300}, {1, 1}}};
  EXPECT_TRUE(is_as_defined(this->exec(), grays, resize({.width = 21, .height = 35}, pillow_lanczos)));
}

TYPED_TEST(EachItem, AClassifiersPreprocessing) {
  const Frames<Bgr> photos{this->exec(), {{60, 90}, {100, 47}, {20, 20}}};
  EXPECT_TRUE(is_as_defined(
      this->exec(), photos,
      resize(shortest_edge(40), pillow12_bilinear) | center_crop({.width = 35, .height = 44}) | divide(255)));
}

TYPED_TEST(EachItem, ListedSizesArePadded) {
  const Frames<float> one{this->exec(), {{30, 50}}}, three{this->exec(), {{30, 50}, {9, 4}, {70, 70}}};
  const std::vector<Size> sizes{{20, 10}, {7, 33}, {64, 5}};
  for (const Frames<float>* frames : {&one, &three})
    EXPECT_TRUE(is_as_defined(this->exec(), *frames,
                              resize(sizes) | pad_to_largest(Border::reflect, Placement::center)));
  EXPECT_TRUE(
      is_as_defined(this->exec(), three, letterbox({.width = 24, .height = 20}, 3, Placement::center, area)));
}

TYPED_TEST(EachItem, FlipsAndSigmas) {
  const Frames<Bgr> frames{this->exec(), {{20, 45}, {20, 45}, {20, 45}}};
  const std::vector flips{flip(true), flip(false), flip(true, true)};
  const std::vector blurs{gaussian<5>(0.4f), gaussian<5>(2), gaussian<5>()};
  const auto all = run(this->exec(), read(frames.there) | per_item(flips) | per_item(blurs));
  for (int item = 0; item < 3; ++item)
    EXPECT_TRUE(same_bits(std::vector(all.begin() + item * Index{900}, all.begin() + (item + 1) * Index{900}),
                          by_definition(read(frames.on_host[item]) | flips[item] | blurs[item])));
}

TYPED_TEST(EachItem, TurnsAndPads) {
  const Frames<std::uint8_t> frame{this->exec(), {{20, 45}}};
  const std::vector turns{quarter_turns(1), quarter_turns(2), transpose};
  const std::vector pads{pad({.left = 2}, 7), pad({.top = 30}, 8), pad({}, 9)};
  EXPECT_EQ(extents_of<3>(read(frame.there) | per_item(turns) | per_item(pads) | pad_to_largest()),
            (Extents{3, 50, 45}));
  EXPECT_TRUE(is_as_defined(this->exec(), frame, per_item(turns) | per_item(pads) | pad_to_largest()));
}

TYPED_TEST(EachItem, NearestAndCubicSamples) {
  const std::vector<Affine> matrices{
      {{{0.9f, 0.3f, -4}, {-0.3f, 0.9f, 9}}}, {{{0.5f, 0, 0.5f}, {0, 0.5f, 2}}}, {{{NAN, 0, 0}, {0, 1, 0}}}};
  const Size size{.width = 70, .height = 33};
  const Frames<Bgr> colors{this->exec(), {{40, 60}, {50, 64}, {2, 3}}};
  EXPECT_TRUE(is_as_defined(this->exec(), colors, warp(matrices, size, Bgr{1, 2, 3}, cubic)));
  EXPECT_TRUE(is_as_defined(this->exec(), colors, gray | warp(matrices, size, Border::reflect_101, cubic)));
  const Frames<std::int64_t> labels{this->exec(), {{40, 60}}};
  EXPECT_TRUE(is_as_defined(this->exec(), labels, warp(matrices, size, -1, nearest)));
}

TEST(KeptAspect, RoundsAsItsSourcesDo) {
  EXPECT_EQ(shortest_edge(256).of({500, 375}), (Size{341, 256}));
  EXPECT_EQ(shortest_edge(800, 1333).of({333, 640}), (Size{693, 1333}));
  EXPECT_EQ(longest_edge(640).of({1280, 723}), (Size{640, 361}));
  EXPECT_EQ(longest_edge(640, Rounding::half_up).of({1280, 721}), (Size{640, 361}));
  EXPECT_EQ(longest_edge(640, Rounding::yolo).of({1280, 721}), (Size{640, 360}));
  EXPECT_EQ(longest_edge(640, Rounding::yolo).of({1280, 723}), (Size{640, 362}));
  EXPECT_EQ(fit_within({100, 10}).of({1, 5000}), (Size{1, 10}));
}

TEST(KeptAspect, Refusals) {
  const Frames<float> frames{Cpu{}, {{3, 5}, {4, 1}}};
  const auto chain = read(frames.on_host);
  EXPECT_THROW(chain | resize(shortest_edge(0)), ShapeError);
  EXPECT_THROW(chain | resize(longest_edge(-1)), ShapeError);
  EXPECT_THROW(chain | resize(shortest_edge(1 << 30)), ShapeError);
  EXPECT_THROW(chain | resize(std::vector<Size>(2)), ShapeError);
  EXPECT_THROW(chain | resize(std::vector(3, Size{1, 1})), ShapeError);
  EXPECT_THROW(chain | pad_to({5, 3}), ShapeError);
  EXPECT_THROW(chain | center_crop({0, 3}), ShapeError);
  EXPECT_EQ(extents_of<3>(chain | pad_to_largest()), (Extents{2, 4, 5}));
}

}  // namespace
}  // namespace isogrid::test
