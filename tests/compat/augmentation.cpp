// Random parameters, colors, skipped steps, labels and whole arrays.
#include <cstdint>
#include <isogrid/isogrid.hpp>
#include <vector>

#include "expect.hpp"

namespace ig = isogrid;

int main() {
  const ig::Cpu exec;
  std::uint8_t bytes[] = {10, 10, 20, 40};
  const ig::View<const std::uint8_t, 2> image{bytes, {2, 2}};
  const auto total = [&](const auto& steps) {
    return ig::reduce(exec, ig::read(image) | steps, ig::sum).get();
  };

  expect(total(ig::adjust_brightness(2) | ig::adjust_contrast(0) | ig::adjust_gamma(1)) == 160);
  expect(total(ig::equalize(ig::Equalization::opencv) | ig::bitwise_and(1)) == 1);
  expect(total(ig::clahe(0, {.width = 1, .height = 1}) | ig::bitwise_not | ig::median5x5) > 0);
  expect(total(ig::only_for({true, false}, ig::erase({.x = 0, .y = 1, .width = 2, .height = 1}))) == 100);
  expect(total(ig::dilate<5>(ig::WindowSide{3})) == 160);
  expect(total(ig::with_position([](std::uint8_t, ig::Position at) { return at.item + at.row + at.col; })) ==
         4);
  expect(total(ig::demosaic(ig::Bayer::rggb) | ig::adjust_saturation(0) | ig::adjust_hue(0) |
               ig::rgb_to_lab() | ig::lab_to_rgb() | ig::rgb_to_hsv | ig::hsv_to_rgb |
               ig::add_noise(0, 1))[0] > 0);

  ig::Draws draw{1, 2};
  const ig::Size size{.width = 50, .height = 40};
  expect(draw.resized_crop(size, ig::ResizedCropRanges{.scale = ig::Interval{0.5f, 1}}).width <= 50);
  expect(draw.erasing(size, ig::ErasingRanges{}).height < 40 &&
         draw.affine(size, ig::AffineRanges{}).m[0][0] == 1);
  expect(draw.color_jitter(ig::ColorJitter{}).contrast == 1 && ig::philox({}, 0)[0] == 0x6627e8d5);

  const ig::Geometry geometry = ig::geometry_of(ig::read(image) | ig::flip_left_right);
  expect(geometry.forward(0, ig::Vec{0.0f, 1.0f}) == ig::Vec{1.0f, 1.0f} && geometry.shows(0, {1, 1}));
  expect(geometry.back(0, ig::Detection{0, 0, 1, 2}).left == 1);

  int sums[9] = {}, count = 0;
  ig::integral(exec, ig::read(image), ig::View<int, 2>{sums, {3, 3}});
  expect(sums[8] == 80);
  std::uint8_t keys[4] = {}, largest[4] = {};
  const ig::View<const std::uint8_t, 1> flat{bytes, {4}};
  ig::reduce_by_key(exec, flat, flat, ig::max, ig::View<std::uint8_t, 1>{keys, {4}},
                    ig::View<std::uint8_t, 1>{largest, {4}}, ig::View<int, 1>{&count, {1}});
  expect(count == 3 && largest[2] == 40);
}
