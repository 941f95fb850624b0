#include "pipeline/pipelines.hpp"

namespace isogrid::test {
namespace {

ISOGRID_PIPELINE_SUITE(PipelineGeometry);

constexpr Size small{.width = 37, .height = 21};

TYPED_TEST(PipelineGeometry, CropsAreResizedAndNormalized) {
  const Images<Rgb> frame{this->exec(), {1, 90, 120}};
  const std::vector<Rect> boxes{{3, 4, 50, 40}, {-5, 60, 33, 45}, {100, 0, 20, 90}};
  const auto steps = crop(boxes, Rgb{1, 2, 3}) | swap_rb | resize({.width = 64, .height = 17}) |
                     multiply(0.5f) | normalize(Rgbf{120, 110, 100}, Rgbf{58.4f, 57.1f, 3e-3f});
  EXPECT_TRUE(equals_compiled(this->exec(), frame, steps));
}

TYPED_TEST(PipelineGeometry, EveryModeOfResize) {
  const Images<Rgb> images{this->exec(), {2, 42, 74}};
  const auto check = [&](auto method) {
    for (const Size size : {small, Size{.width = 91, .height = 13}})
      EXPECT_TRUE(equals_compiled(this->exec(), images, resize(size, method)));
  };
  check(nearest);
  check(cubic);
  check(area);
  check(cubic_antialiased);
  EXPECT_TRUE(equals_compiled(this->exec(), images,
                              resize(small, linear_antialiased) | resize(small, nearest_floor)));
  EXPECT_TRUE(equals_compiled(this->exec(), images, gaussian<5> | resize(small, nearest)));
}

TYPED_TEST(PipelineGeometry, EachItemItsOwn) {
  const Images<Rgb> image{this->exec(), {1, 42, 74}};
  const auto sized = resize(std::vector<Size>{{30, 9}, {8, 50}}, pillow_bilinear) |
                     resize(shortest_edge(20, 41, Rounding::yolo), nearest);
  const auto varied =
      per_item(std::vector{flip(true), flip(false)}) | per_item(std::vector{gaussian<3>(1), gaussian<3>(2)});
  EXPECT_TRUE(equals_compiled(this->exec(), image,
                              sized | pad_to_largest(5) | varied | warp(Affine{}, small, 0, nearest)));
}

TYPED_TEST(PipelineGeometry, AddressesOfOtherTypes) {
  const Images<Vec<std::int16_t, 5>> images{this->exec(), {2, 19, 23}};
  const auto steps = flip_left_right | pad({.left = 3, .bottom = 2}, Border::reflect) | quarter_turns(3) |
                     flip_up_down | crop({.x = -2, .y = 1, .width = 30, .height = 9}, -7) | transpose |
                     quarter_turns(2) | letterbox(small, 0.5f, Placement::top_left);
  EXPECT_TRUE(equals_compiled(this->exec(), images, steps));
  EXPECT_TRUE(equals_compiled(this->exec(), images, quarter_turns(1) | quarter_turns(0)));
}

TYPED_TEST(PipelineGeometry, WarpsAndRemaps) {
  const Images<float> image{this->exec(), {1, 40, 50}};
  const std::vector<Affine> matrices{{{{0.9f, 0.2f, 1}, {-0.2f, 0.9f, 7}}}, {}};
  EXPECT_TRUE(
      equals_compiled(this->exec(), image,
                      warp(matrices, small, 9) |
                          warp(Perspective{{{1, 0, 2}, {0, 1, 0}, {0.01f, 0, 1}}}, small, Border::wrap)));
  const Images<Vec<float, 2>> map{this->exec(), {1, 11, 13}};
  EXPECT_TRUE(gives_the_same(this->exec(),
                             read(image.view()) | Pipeline{remap(map.view()[0], Border::reflect)},
                             read(image.on_host) | remap(map.on_host[0], Border::reflect)));
}

TYPED_TEST(PipelineGeometry, BoxesThatOnlyTheExecutorSees) {
  const Images<std::uint8_t> frames{this->exec(), {2, 30, 40}};
  const std::vector<Detection> found{{1, 2, 20, 25, 1}, {5, 5, 39.5f, 9, 0}, {0, 0, 9, 9, 1}};
  const std::vector<Rect> boxes{{1, 2, 8, 9}, {0, 0, 0, 0}};
  const std::vector<std::int16_t> used{2};
  const auto slots = upload(this->exec(), found);
  const auto count = upload(this->exec(), used);
  const auto rects = upload(this->exec(), boxes);
  EXPECT_TRUE(equals_compiled(this->exec(), frames, crop(found) | resize(small)));
  EXPECT_TRUE(gives_the_same(
      this->exec(), read(frames.view()) | Pipeline{crop(slots.view(), count.view(), 7) | resize(small)},
      read(frames.on_host) | crop(View{found.data(), {3}}, View{used.data(), {1}}, 7) | resize(small)));
  EXPECT_TRUE(gives_the_same(this->exec(), read(frames.view()) | Pipeline{crop(rects.view()) | resize(small)},
                             read(frames.on_host) | crop(View{boxes.data(), {2}}) | resize(small)));
}

TYPED_TEST(PipelineGeometry, FramesOfYuvAndOfSeveralSizes) {
  const Images<std::uint8_t> luma{this->exec(), {1, 20, 30}};
  const Images<Vec<std::uint8_t, 2>> chroma{this->exec(), {1, 10, 15}};
  const auto steps = letterbox(small, Rgb{114, 0, 1}) | multiply(1 / 255.0f);
  EXPECT_TRUE(gives_the_same(this->exec(),
                             read(std::vector{Nv12{luma.view()[0], chroma.view()[0]}}) | Pipeline{steps},
                             read(Nv12{luma.on_host[0], chroma.on_host[0]}) | steps));
  const auto parts = [](View<const std::uint8_t, 2> whole) {
    return read(std::vector{whole, whole.slice(Rect{2, 3, 17, 9})});
  };
  EXPECT_TRUE(gives_the_same(
      this->exec(), parts(luma.view()[0]) | flip_up_down | Pipeline{gaussian<7>} | warp(Affine{}, small),
      parts(luma.on_host[0]) | flip_up_down | gaussian<7> | warp(Affine{}, small)));
}

}  // namespace
}  // namespace isogrid::test
