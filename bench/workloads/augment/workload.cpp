#include "workloads/augment/workload.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "workloads/imagenet.hpp"

namespace bench::augment {
namespace {

using Color = std::array<double, 3>;
using Picture = std::vector<Color>;

std::vector<Photo> photos(Device device) { return mixed_photos(device == Device::cuda ? 256 : 64); }

std::vector<Sample> make_samples(Device device) {
  const isogrid::Size output{.width = side, .height = side};
  std::vector<Sample> all;
  for (const Photo& photo : photos(device)) {
    isogrid::Draws draw{1, std::ssize(all)};
    all.push_back({photo, draw.resized_crop({.width = photo.width, .height = photo.height}), draw.chance(),
                   draw.affine(output, {.degrees = {-15, 15}}), draw.color_jitter({0.4f, 0.4f, 0.4f, 0.1f}),
                   draw.uniform(0.1f, 2), draw.erasing(output)});
  }
  return all;
}

Picture rotated_crop(const Sample& sample) {
  const auto position = [](int place, int first, int length) {
    return first + std::clamp((place + 0.5) * length / side, 0.5, length - 0.5);
  };
  Picture cut(std::size_t{side} * side), picture(cut.size());
  for (int i = 0; i < side * side; ++i)
    for (int c = 0; c < 3; ++c)
      cut[i][c] = level_of_photo(
          position(sample.flips ? side - 1 - i % side : i % side, sample.crop.x, sample.crop.width),
          position(i / side, sample.crop.y, sample.crop.height), c);
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const auto [x, y] = sample.rotation(static_cast<float>(i % side), static_cast<float>(row));
    for (int tap = 0; tap < 4; ++tap) {
      const int tap_x = static_cast<int>(std::floor(x)) + tap % 2,
                tap_y = static_cast<int>(std::floor(y)) + tap / 2;
      if (std::min(tap_x, tap_y) < 0 || std::max(tap_x, tap_y) >= side) continue;
      for (int c = 0; c < 3; ++c)
        picture[i][c] += cut[tap_y * side + tap_x][c] * (1 - std::abs(double{x} - tap_x)) *
                         (1 - std::abs(double{y} - tap_y));
    }
  }
  return picture;
}

double gray_of(const Color& rgb) { return 0.2989 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]; }

void blend(Color& rgb, double other, double factor) {
  for (double& level : rgb) level = std::clamp(std::lerp(other, level, factor), 0.0, 255.0);
}

void turn_hue(Color& rgb, double turn) {
  const auto most = std::ranges::max_element(rgb) - rgb.begin();
  const double value = rgb[most], chroma = value - std::ranges::min(rgb);
  if (chroma == 0) return;
  const double sixths =
      2 * static_cast<double>(most) + (rgb[(most + 1) % 3] - rgb[(most + 2) % 3]) / chroma + 6 * turn;
  for (int c = 0; c < 3; ++c)
    rgb[c] = value - chroma * std::clamp(std::abs(std::remainder(sixths - 2 * c, 6)) - 1, 0.0, 1.0);
}

void jitter_colors(Picture& picture, const isogrid::ColorJitter& jitter) {
  for (Color& rgb : picture) blend(rgb, 0, jitter.brightness);
  const double mean =
      std::transform_reduce(picture.begin(), picture.end(), 0.0, std::plus{}, gray_of) / (side * side);
  for (Color& rgb : picture) {
    blend(rgb, mean, jitter.contrast);
    blend(rgb, gray_of(rgb), jitter.saturation);
    turn_hue(rgb, jitter.hue);
  }
}

/// Blurs along the rows, and exchanges rows and columns.
Picture blurred_across(const Picture& picture, double sigma) {
  constexpr int radius = blur_side / 2;
  std::array<double, blur_side> weights{};
  for (int k = -radius; k <= radius; ++k) weights.at(k + radius) = std::exp(-0.5 * k * k / (sigma * sigma));
  const double total = std::reduce(weights.begin(), weights.end());
  Picture result(picture.size());
  for (int i = 0; i < side * side; ++i)
    for (int k = -radius; k <= radius; ++k) {
      const int mirrored = side - 1 - std::abs(side - 1 - std::abs(i % side + k));
      for (int c = 0; c < 3; ++c)
        result[i % side * side + i / side][c] +=
            picture[i / side * side + mirrored][c] * weights.at(k + radius) / total;
    }
  return result;
}

std::vector<float> reference(Device device) {
  std::vector<float> values;
  for (const Sample& sample : samples(device)) {
    Picture picture = rotated_crop(sample);
    jitter_colors(picture, sample.jitter);
    picture = blurred_across(blurred_across(picture, sample.sigma), sample.sigma);
    const isogrid::Rect& box = sample.erased;
    for (int y = box.y; y < box.y + box.height; ++y)
      std::fill_n(&picture[y * side + box.x], int{box.width}, Color{});
    for (int c = 0; c < 3; ++c)
      for (const Color& rgb : picture) values.push_back(imagenet::normalized(rgb[c], c));
  }
  return values;
}

}  // namespace

const std::vector<Sample>& samples(Device device) {
  return made_once<std::vector<Sample>>(device, [](Device on) { return make_samples(on); });
}

Array<std::uint8_t>& pixels(Device device) {
  return made_once<Array<std::uint8_t>>(device, [](Device on) { return pixels_of(photos(on)); });
}

Output<float>& tensor(Device device) {
  return made_once<Output<float>>(device, [](Device on) { return reference(on); });
}

// The contenders round to bytes between steps, and later steps multiply those errors. OpenCV also rounds
// positions to 1/32 of a pixel, which shows at the black corners.
Trial trial_of(Device device, const std::function<void()>& run) {
  return tensor(device).written_by(device, imagenet::levels(16), run);
}

}  // namespace bench::augment
