#pragma once

#include <cstdint>

#include "harness/output.hpp"

/// `letterbox640` and `letterbox608`: 1080p NV12 frames to square planes of RGB from 0 to 1, bilinear, with
/// the aspect kept; 1 frame on the CPU, 16 on the GPU. At 640 the ratio is exactly 3, so 608 is the general
/// case.
namespace bench::letterbox {

constexpr int width = 1920, height = 1080, frame_bytes = width * height * 3 / 2, padding = 114;
constexpr double float_tolerance = 1e-5, byte_tolerance = 2.0 / 255;

constexpr int frame_count(Device device) { return device == Device::cuda ? 16 : 1; }
constexpr int picture_rows(int side) { return side * height / width; }

/// One frame after another, each with its chroma after its luma.
Array<std::uint8_t>& frames(Device device);
Output<float>& tensor(Device device, int side);

}  // namespace bench::letterbox
