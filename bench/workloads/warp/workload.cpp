#include "workloads/warp/workload.hpp"

#include <cmath>

#include "workloads/imagenet.hpp"

namespace bench::warp {
namespace {

std::vector<float> reference() {
  std::vector<float> values;
  for (const Matrix& m : matrices())
    for (int channel = 0; channel < 3; ++channel)
      for (int row = 0; row < side; ++row)
        for (int col = 0; col < side; ++col) {
          const double x = double{m[0]} * col + double{m[1]} * row + m[2],
                       y = double{m[3]} * col + double{m[4]} * row + m[5];
          const std::uint8_t* const corner =
              frame().data() + (static_cast<int>(y) * width + static_cast<int>(x)) * 3 + 2 - channel;
          const auto along = [&](const std::uint8_t* left) {
            return std::lerp(1.0 * left[0], 1.0 * left[3], x - std::floor(x));
          };
          values.push_back(imagenet::normalized(
              std::lerp(along(corner), along(corner + 3 * width), y - std::floor(y)), channel));
        }
  return values;
}

}  // namespace

/// Scales from 0.6 to 2.1, all angles, and centres far enough from the edges for every patch to lie inside.
const std::vector<Matrix>& matrices() {
  static const std::vector<Matrix> all = [] {
    std::vector<Matrix> made;
    for (int i = 0; i < patch_count; ++i) {
      const float scale = 0.6f + static_cast<float>(7 * i % 16) / 10, angle = 0.37f * static_cast<float>(i);
      const float cos = scale * std::cos(angle), sin = scale * std::sin(angle), middle = (side - 1) / 2.0f;
      const auto x = static_cast<float>(200 + 137 * i % 1500), y = static_cast<float>(200 + 119 * i % 660);
      made.push_back({cos, -sin, x - (cos - sin) * middle, sin, cos, y - (sin + cos) * middle});
    }
    return made;
  }();
  return all;
}

Array<std::uint8_t>& frame() {
  static Array<std::uint8_t> bytes = random_bytes(width * height * 3);
  return bytes;
}

Output<float>& tensor() {
  static Output<float> output(reference());
  return output;
}

}  // namespace bench::warp
