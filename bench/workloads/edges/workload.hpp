#pragma once

#include <cstdint>

#include "harness/output.hpp"

/// `edges`: a 5 x 5 Gaussian, the Sobel magnitude and a threshold, from grey bytes to a mask; 4K on the CPU,
/// 8K on the GPU. Borders are reflect-101.
namespace bench::edges {

constexpr float limit = 100.25f;

struct Data {
  Data(int cols, int rows);

  /// Away from the limit the mask must be right. `margin` is in units of the magnitude.
  Trial trial(Device device, double margin, const std::function<void()>& run);

  int width, height;
  Array<std::uint8_t> grey, mask;
};

Data& data(Device device);

}  // namespace bench::edges
