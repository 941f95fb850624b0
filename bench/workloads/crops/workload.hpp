#pragma once

#include <cstdint>
#include <vector>

#include "harness/output.hpp"
#include "workloads/imagenet.hpp"

/// `crops`: 50 boxes of a 1080p BGR frame, each resized to 224 x 224, as normalised RGB floats in NCHW order.
/// `crops_gamma` raises each resized value to a power before it is normalised.
namespace bench::crops {

constexpr int frame_width = 1920, frame_height = 1080, box_count = 50, side = 224;
constexpr float gamma_exponent = 0.9f;

/// For a contender that interpolates in floats, and for one that rounds to bytes on the way.
constexpr double float_tolerance = imagenet::levels(0.05), byte_tolerance = imagenet::levels(1.1);

enum class Variant { plain, gamma };

struct Box {
  int x, y, width, height;
};

std::vector<Box>& boxes();
Array<std::uint8_t>& frame();
Output<float>& tensor(Variant variant);

}  // namespace bench::crops
