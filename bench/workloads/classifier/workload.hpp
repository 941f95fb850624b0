#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "harness/output.hpp"
#include "workloads/photos.hpp"

/// `imagenet`: RGB photos, with the shortest edge to 256, the middle 224 x 224 cut out, and normalized to
/// planes. The CPU has 64 of mixed sizes near 500 x 375, and the GPU 16 of 1080p.
namespace bench::classifier {

constexpr int edge = 256, side = 224;

/// What an edge of the photo is resized to.
inline int resized(const Photo& photo, int length) {
  return edge * length / std::min(photo.width, photo.height);
}

/// Where the cut starts on that edge.
inline int cut(const Photo& photo, int length) {
  return static_cast<int>(std::nearbyint((resized(photo, length) - side) / 2.0));
}

const std::vector<Photo>& photos(Device device);
Array<std::uint8_t>& pixels(Device device);

Trial trial_of(Device device, const std::function<void()>& run);
Output<float>& tensor(Device device);

}  // namespace bench::classifier
