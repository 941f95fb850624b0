#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "harness/output.hpp"

/// `imagenet`: RGB photos, with the shortest edge to 256, the middle 224 x 224 cut out, and normalized to
/// planes. The CPU has 64 of mixed sizes near 500 x 375, and the GPU 16 of 1080p.
namespace bench::classifier {

constexpr int edge = 256, side = 224;

struct Photo {
  int width, height;
  std::size_t offset;  ///< In `pixels`.

  /// What an edge of it is resized to.
  int resized(int length) const { return edge * length / (width < height ? width : height); }
  /// Where the cut starts on that edge.
  int cut(int length) const { return static_cast<int>(std::nearbyint((resized(length) - side) / 2.0)); }
};

const std::vector<Photo>& photos(Device device);
Array<std::uint8_t>& pixels(Device device);

/// The photos are smooth, so that any filter comes to within a few levels of this.
Trial trial_of(Device device, const std::function<void()>& run);
Output<float>& tensor(Device device);

}  // namespace bench::classifier
