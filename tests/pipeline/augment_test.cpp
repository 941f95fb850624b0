#include "pipeline/pipelines.hpp"

namespace isogrid::test {
namespace {

ISOGRID_PIPELINE_SUITE(PipelineAugment);

TYPED_TEST(PipelineAugment, AWholeAugmentation) {
  const Images<Rgb> images{this->exec(), {2, 30, 44}};
  const auto turn =
      warp(Affine{{{0.9f, 0.3f, -4}, {-0.3f, 0.9f, 9}}}, {.width = 44, .height = 30}, 0, nearest);
  const auto jitter = per_item(std::vector{adjust_brightness(0.7f), adjust_brightness(1.2f)}) |
                      adjust_contrast(std::vector{1.4f, 0.5f}) | adjust_saturation(1.3f) | adjust_hue(0.2f);
  const auto blur = per_item(std::vector{gaussian<5>(WindowSide{3}, 1), gaussian<5>(WindowSide{5}, 2)});
  EXPECT_TRUE(
      equals_compiled(this->exec(), images,
                      only_for({false, true}, turn) | jitter | blur | add_noise(3, ~std::uint64_t{0}) |
                          only_for({true, false}, erase({.x = 3, .y = 4, .width = 9, .height = 50}, 7))));
}

TYPED_TEST(PipelineAugment, EdgesSidesAndOperandsForEachItem) {
  const Images<Rgb> images{this->exec(), {2, 30, 45}};
  const Size canvas{.width = 20, .height = 20};
  const Pipeline steps = step("resize", {{"shortest_edge", std::vector{10, 20}}, {"mode", "nearest"}}) |
                         step("center_crop", {{"width", std::vector{7, 18}}, {"height", 12}}) |
                         pad_to(canvas) |
                         step("bitwise_xor", {{"operand", std::vector<std::vector<int>>{{1}, {6}}}});
  const auto compiled = read(images.on_host) | resize(std::vector<Size>{{15, 10}, {30, 20}}, nearest) |
                        per_item(std::vector{center_crop({.width = 7, .height = 12}),
                                             center_crop({.width = 18, .height = 12})}) |
                        pad_to(canvas) | per_item(std::vector{bitwise_xor(1), bitwise_xor(6)});
  EXPECT_TRUE(gives_the_same(this->exec(), read(images.view()) | steps, compiled));
}

TYPED_TEST(PipelineAugment, FromASensor) {
  const Images<std::uint8_t> images{this->exec(), {1, 30, 44}};
  EXPECT_TRUE(equals_compiled(this->exec(), images,
                              clahe(3, {.width = 2, .height = 3}) | demosaic(Bayer::bggr) | bitwise_not |
                                  adjust_gamma(2, 1.1f) | rgb_to_lab() | lab_to_rgb() | rgb_to_hsv));
}

TYPED_TEST(PipelineAugment, AnIntegral) {
  const Images<std::uint8_t> image{this->exec(), {1, 2, 2}, {1, 2, 3, 4}};
  Buffer<int, 2> sums{this->exec(), {3, 3}};
  integral(this->exec(), read(image.view()) | Pipeline{}, sums.view());
  EXPECT_EQ(download(this->exec(), sums.view()), (std::vector{0, 0, 0, 0, 1, 3, 0, 4, 10}));
}

TEST(PipelineAugmentOnCpu, TheOtherTypedStepsAreErased) {
  const Cpu cpu;
  const Images<std::uint8_t> images{cpu, {1, 30, 44}}, other{cpu, {1, 30, 44}, 2};
  EXPECT_TRUE(equals_compiled(cpu, images,
                              equalize(Equalization::pillow) | bitwise_and(other.view()) | bitwise_or(3) |
                                  median5x5 | erode<5>(WindowSide{3}) | box_blur<7>(WindowSide{5})));
}

}  // namespace
}  // namespace isogrid::test
