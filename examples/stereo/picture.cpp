#include "stereo/picture.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "stereo/settings.hpp"

namespace examples::stereo {
namespace {

constexpr float ramp[][3] = {{40, 40, 160},  {30, 140, 255}, {40, 220, 170},
                             {210, 235, 50}, {255, 140, 20}, {200, 20, 20}};
constexpr int ramp_steps = std::size(ramp) - 1;

/// The nearest few matches tend to be wrong ones, and must not use up the colours.
float nearest_of(isogrid::View<const float, 2> disparity) {
  std::vector<float> matched(disparity.data(), disparity.data() + disparity.size());
  std::erase(matched, no_match);
  if (matched.empty()) return 1;
  const auto nearest = matched.begin() + std::ssize(matched) * 97 / 100;
  std::ranges::nth_element(matched, nearest);
  return std::max(1.1F * *nearest, 1.F);
}

}  // namespace

Image colour_picture(isogrid::View<const float, 2> disparity) {
  Image picture(static_cast<int>(disparity.extent(1)), static_cast<int>(disparity.extent(0)), 3);
  const float nearest = nearest_of(disparity);
  for (int row = 0; row < picture.height; ++row)
    for (int col = 0; col < picture.width; ++col) {
      if (disparity(row, col) == no_match) continue;
      const float place = std::min(disparity(row, col) / nearest, 1.F) * ramp_steps;
      const int step = std::min(static_cast<int>(place), ramp_steps - 1);
      for (int c = 0; c < 3; ++c)
        picture.pixel(row, col)[c] = static_cast<std::uint8_t>(
            std::lround(std::lerp(ramp[step][c], ramp[step + 1][c], place - static_cast<float>(step))));
    }
  return picture;
}

}  // namespace examples::stereo
