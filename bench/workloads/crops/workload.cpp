#include "workloads/crops/workload.hpp"

#include <algorithm>
#include <cmath>

#include "harness/floor.hpp"

namespace bench::crops {
namespace {

/// The two source pixels around the centre of an output pixel, along one axis.
struct Taps {
  int first, second;
  double weight;
};

Taps taps(int output, int origin, int length) {
  const double centre = std::clamp((output + 0.5) * length / side - 0.5, 0.0, length - 1.0);
  const int first = static_cast<int>(centre);
  return {origin + first, origin + std::min(first + 1, length - 1), centre - first};
}

double bilinear(const std::uint8_t* channel, Taps y, Taps x) {
  const auto along_row = [&](int row) {
    const std::uint8_t* pixels = channel + row * frame_width * 3;
    return pixels[3 * x.first] * (1 - x.weight) + pixels[3 * x.second] * x.weight;
  };
  return along_row(y.first) * (1 - y.weight) + along_row(y.second) * y.weight;
}

void append_plane(std::vector<float>& values, const Box& box, int channel, Variant variant) {
  const std::uint8_t* source = frame().data() + (2 - channel);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      double value = bilinear(source, taps(y, box.y, box.height), taps(x, box.x, box.width));
      if (variant == Variant::gamma) value = std::pow(value, double{gamma_exponent});
      values.push_back(imagenet::normalized(value, channel));
    }
  }
}

std::vector<float> reference(Variant variant) {
  std::vector<float> values;
  for (const Box& box : boxes())
    for (int channel = 0; channel < 3; ++channel) append_plane(values, box, channel, variant);
  return values;
}

/// Reads as many bytes as the boxes cover.
template <Variant variant, Device device>
Trial floor() {
  std::vector<bool> covered(frame_width * frame_height);
  for (const Box& box : boxes())
    for (int y = box.y; y < box.y + box.height; ++y)
      std::fill_n(covered.begin() + y * frame_width + box.x, box.width, true);
  return floor_trial(device, frame(), 3 * std::count(covered.begin(), covered.end(), true), &tensor(variant));
}

const Case cases[] = {{"crops/cpu/floor", floor<Variant::plain, Device::cpu>},
                      {"crops/cuda/floor", floor<Variant::plain, Device::cuda>},
                      {"crops_gamma/cpu/floor", floor<Variant::gamma, Device::cpu>},
                      {"crops_gamma/cuda/floor", floor<Variant::gamma, Device::cuda>}};

}  // namespace

std::vector<Box>& boxes() {
  static std::vector<Box> all = [] {
    std::vector<Box> made(box_count);
    for (int i = 0; i < box_count; ++i)
      made[i] = {
          .x = 37 * i % 1500, .y = 19 * i % 660, .width = 60 + 53 * i % 340, .height = 60 + 29 * i % 340};
    return made;
  }();
  return all;
}

Array<std::uint8_t>& frame() {
  static auto pixels = random_bytes(frame_width * frame_height * 3);
  return pixels;
}

Output<float>& tensor(Variant variant) {
  if (variant == Variant::gamma) {
    static Output<float> with_gamma(reference(variant));
    return with_gamma;
  }
  static Output<float> plain(reference(variant));
  return plain;
}

}  // namespace bench::crops
