#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/output.hpp"

/// `warp`: 50 rotated and scaled patches of a 1080p BGR frame, bilinear, to normalised NCHW RGB floats.
namespace bench::warp {

constexpr int width = 1920, height = 1080, patch_count = 50, side = 112;

/// Positions are floats. OpenCV rounds them to 1/32 of a pixel, which on noise is worth several grey levels.
constexpr double float_tolerance = 2e-3, opencv_tolerance = 0.2;

/// From a patch to the frame, row by row.
using Matrix = std::array<float, 6>;

const std::vector<Matrix>& matrices();
Array<std::uint8_t>& frame();
Output<float>& tensor();

}  // namespace bench::warp
