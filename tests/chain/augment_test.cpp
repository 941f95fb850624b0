// Positions, skipped steps, windows that are sized at run time, colors and statistics: each executor against
// the definitions. tests/python holds the same steps to OpenCV, Pillow, NumPy and torchvision.
#include "chain/frames.hpp"
#include "chain/step_kinds.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Augment);

struct Code {
  template <class Value>
  ISOGRID_HD int operator()(const Value&, Position at) const {
    return static_cast<int>(at.item) * 1'000'000 + at.row * 10'000 + at.col;
  }
};

TYPED_TEST(Augment, OperationsAndStencilsKnowTheirPosition) {
  const Frames<std::uint8_t> frames{this->exec(), {{70, 150}, {70, 150}}};
  std::vector<int> codes(2 * Index{70} * 150);
  for (int i = 0; i < std::ssize(codes); ++i) codes[i] = Code{}(0, {i / (70 * 150), i / 150 % 70, i % 150});
  const auto chain = read(frames.there);
  EXPECT_EQ(run(this->exec(), chain | stencil<3, 3>(with_position(Code{}))), codes);
  EXPECT_EQ(run(this->exec(), chain | erode<3> | with_position(Code{})), codes);
  EXPECT_EQ(run(this->exec(), chain | resize({.width = 150, .height = 70}, cubic) | with_position(Code{})),
            codes);
}

TYPED_TEST(Augment, ColorsNoiseAndErasing) {
  const Frames<Bgr> frames{this->exec(), {{20, 145}, {20, 145}}};
  const std::vector boxes{erase({.x = -3, .y = 5, .width = 20, .height = 99}, Bgr{1, 2, 3}),
                          erase({}, Bgr{})};
  EXPECT_TRUE(is_as_defined(this->exec(), frames,
                            adjust_brightness(1.2f) |
                                per_item(std::vector{adjust_hue(0.4f), adjust_hue(-0.1f)}) |
                                adjust_saturation(1.5f) | adjust_gamma(0.8f) | bitwise_xor(0x55) |
                                per_item(boxes) | add_noise(4, 9, 2)));
  EXPECT_TRUE(is_as_defined(this->exec(), frames, rgb_to_hsv | hsv_to_rgb | rgb_to_lab(255) | lab_to_rgb(1)));
}

TYPED_TEST(Augment, DemosaicAndTheMedianOf25) {
  const Frames<std::uint8_t> frames{this->exec(), {{71, 133}}};
  EXPECT_TRUE(is_as_defined(this->exec(), frames, demosaic(Bayer::gbrg)));
  EXPECT_TRUE(is_as_defined(this->exec(), frames, median5x5));
}

/// Item `item` of a batch whose values lie one image after another.
template <class T>
std::vector<T> item_in(const std::vector<T>& all, Index item, Index values) {
  return {all.begin() + item * values, all.begin() + (item + 1) * values};
}

TYPED_TEST(Augment, ASideForEachItem) {
  const Frames<Bgr> frame{this->exec(), {{40, 70}}};
  const auto check = [&](const auto& narrow, const auto& wide, const auto& own) {
    const auto all = run(this->exec(), read(frame.there) | per_item(std::vector{wide, narrow}));
    EXPECT_TRUE(same_bits(item_in(all, 1, 40 * Index{70}), by_definition(read(frame.on_host) | own)));
  };
  check(gaussian<7>(WindowSide{3}, 0.9f, 9), gaussian<7>(WindowSide{7}, 2, 9), gaussian<3>(0.9f, 9));
  check(box_blur<5>(WindowSide{3}), box_blur<5>(WindowSide{5}), box_blur<3>);
  check(dilate<7>(WindowSide{5}), dilate<7>(WindowSide{1}), dilate<5>);
  EXPECT_THROW(erode<5>(WindowSide{7}), ValueError);
  EXPECT_THROW(gaussian<5>(WindowSide{2}), ValueError);
}

TYPED_TEST(Augment, SkippedStepsOnlyConvert) {
  const Frames<Bgr> frame{this->exec(), {{40, 70}}};
  const Affine turn{{{0.9f, 0.3f, -4}, {-0.3f, 0.9f, 9}}};
  const auto check = [&](const auto& steps) {
    const auto applied = by_definition(read(frame.on_host) | steps | pad_to({.width = 70, .height = 40}));
    using Channel = detail::ChannelOf<typename decltype(applied)::value_type>;
    for (unsigned seed = 1; seed <= 2; ++seed) {
      const ForcedPlan plan{seed};
      const auto all = run(this->exec(), read(frame.there) | only_for({false, true}, steps) |
                                             pad_to({.width = 70, .height = 40}));
      EXPECT_TRUE(same_bits(item_in(all, 0, std::ssize(applied)),
                            by_definition(read(frame.on_host) | cast<Channel>)));
      EXPECT_TRUE(same_bits(item_in(all, 1, std::ssize(applied)), applied));
    }
  };
  check(swap_rb | box_blur<3>);
  check(warp(turn, {.width = 33, .height = 21}));
}

TYPED_TEST(Augment, AStepDoesNotRefuseAnImageThatSkipsIt) {
  const Frames<std::uint8_t> frames{this->exec(), {{40, 70}, {5, 6}}};
  const auto padded = [](const auto& images, const std::vector<bool>& flags) {
    return read(images) | only_for({true, true}, only_for(flags, pad_to({.width = 9, .height = 8}, 7))) |
           pad_to({.width = 70, .height = 40});
  };
  const auto all = run(this->exec(), padded(frames.there, {false, true}));
  EXPECT_EQ(item_in(all, 0, Index{70} * 40), by_definition(read(frames.on_host[0])));
  EXPECT_EQ(std::ranges::count(item_in(all, 1, Index{70} * 40), 7) -
                std::ranges::count(by_definition(read(frames.on_host[1])), 7),
            9 * 8 - 5 * 6);
  EXPECT_THROW(run(this->exec(), padded(frames.there, {true, false})), ShapeError);
}

TYPED_TEST(Augment, SkippedStencilsKeepTheirTiles) {
  const Frames<std::uint8_t> frames{this->exec(), {{70, 150}, {70, 150}, {70, 150}}};
  EXPECT_TRUE(
      is_as_defined(this->exec(), frames,
                    only_for({true, false, true}, erode<5>) | only_for({false, true, true}, gaussian<3>)));
}

TYPED_TEST(Augment, StatisticsOfEachImage) {
  const Frames<Bgr> frames{this->exec(), {{41, 150}, {64, 32}, {3, 2}}};
  const auto check = [&](const auto& before, const auto& step) {
    const auto same_size = pad_to({.width = 150, .height = 64});
    for (unsigned seed = 1; seed <= 5; seed += 4) {
      const ForcedPlan plan{seed};
      const auto all = run(this->exec(), read(frames.there) | before | step | same_size);
      for (int item = 0; item < 3; ++item) {
        const auto input = read(frames.on_host[item]) | before;
        const auto values = by_definition(input);
        EXPECT_TRUE(
            same_bits(item_in(all, item, 150 * Index{64}),
                      run(Cpu{}, read(View{values.data(), extents_of<2>(input)}) | step | same_size)));
      }
    }
  };
  check(gaussian<3>, adjust_contrast(1.7f, 255));
  check(swap_rb, clahe(2, {.width = 3, .height = 4}));
  check(gray, equalize);
}

TYPED_TEST(Augment, StatisticsByHand) {
  const auto levels = upload(this->exec(), std::vector<std::uint8_t>{10, 10, 20, 40}, Extents{2, 2});
  EXPECT_EQ(run(this->exec(), read(levels.view()) | equalize), (std::vector<std::uint8_t>{0, 0, 128, 255}));
  EXPECT_EQ(run(this->exec(), read(levels.view()) | adjust_contrast(std::vector{0.0f, 3.0f})),
            (std::vector<std::uint8_t>{20, 20, 20, 20, 0, 0, 20, 80}));
}

TYPED_TEST(Augment, MoreListsThanOneKernelHolds) {
  const Frames<float> frame{this->exec(), {{3, 9}}};
  const auto once = per_item(std::vector{add(1.0f), add(2.0f)});
  const auto thrice = once | once | once;
  EXPECT_TRUE(is_as_defined(this->exec(), frame, thrice | thrice | thrice));
}

struct Drawn {
  Rect crop, erased;
  Affine matrix;
  ColorJitter jitter;
  float normal;
};

struct DrawAll {
  ISOGRID_HD Vec<int, sizeof(Drawn) / 4> operator()(Index item) const {
    const Size size{.width = 500, .height = 375};
    Draws draw{7, item};
    return detail::bit_cast<Vec<int, sizeof(Drawn) / 4>>(
        Drawn{draw.resized_crop(size), draw.erasing(size),
              draw.affine(size, {{-30, 30}, {0.1f, 0.1f}, {0.8f, 1.2f}, {-5, 5}}),
              draw.color_jitter({0.4f, 0.4f, 0.4f, 0.1f}), draw.normal()});
  }
};

struct StoreDraws {
  View<Vec<int, sizeof(Drawn) / 4>, 1> all;

  ISOGRID_HD void operator()(Index item) const { all(item) = DrawAll{}(item); }
};

TYPED_TEST(Augment, DrawsAreTheSameInAKernel) {
  Buffer<Vec<int, sizeof(Drawn) / 4>, 1> drawn{this->exec(), {500}};
  for_each(this->exec(), drawn.extents(), StoreDraws{drawn.view()});
  EXPECT_TRUE(same_bits(download(this->exec(), drawn.view()), by_definition(generate(500, DrawAll{}))));
}

TEST(Philox, GivesTheKnownAnswersOfItsAuthors) {
  using Words = Vec<std::uint32_t, 4>;
  EXPECT_EQ(philox({}, 0), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0'a4093822),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(MedianOf25, HoldsForAllZerosAndOnes) {
  // A network that picks the median of zeros and ones picks that of any values. Its first sorts leave only
  // the number of ones in each column to matter.
  for (int counts = 0; counts < 6 * 6 * 6 * 6 * 6; ++counts) {
    Window<int, 5, 5> window{};
    int total = 0;
    for (int col = 0, rest = counts; col < 5; ++col, rest /= 6)
      for (int one = 0; one < rest % 6; ++one, ++total) window.values[(one * 2 + counts) % 5][col] = 1;
    ASSERT_EQ(detail::MedianOf25{}(window), total > 12 ? 1 : 0);
  }
}

TEST(Geometry, FollowsTypedStepsAndPipelinesAlike) {
  const Frames<Bgr> frames{Cpu{}, {{40, 60}, {20, 20}}};
  const std::vector<Detection> found{{10, 10, 20, 20, 1}, {20, 0, 60, 20, 0}};
  const auto first = read(frames.on_host) | crop(found) | letterbox({.width = 20, .height = 20});
  const auto rest =
      per_item(std::vector{flip(true), flip(false)}) | gaussian<3> | only_for({false, true}, transpose);
  for (const Geometry& geometry : {geometry_of(first | rest), geometry_of(first | Pipeline{rest})}) {
    const auto corners = [](const Detection& box) {
      return Vec{box.left, box.top, box.right, box.bottom, static_cast<float>(box.frame)};
    };
    EXPECT_EQ(corners(geometry.forward(0, Detection{0, 12, 13, 14})), (Vec<float, 5>{14, 4, 20, 8, 0}));
    EXPECT_EQ(corners(geometry.back(0, Detection{14, 4, 20, 8})), (Vec<float, 5>{10, 12, 13, 14, 1}));
    EXPECT_EQ(geometry.forward(1, Vec{24.5f, 0.5f}), (Vec{5.0f, 2.0f}));
    EXPECT_EQ(geometry.matrix(1)(5, 2), (Vec{24.5f, 0.5f}));
    EXPECT_THROW(geometry.source_of(2), ValueError);
  }
}

}  // namespace
}  // namespace isogrid::test
