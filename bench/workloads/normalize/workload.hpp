#pragma once

#include <cstdint>

#include "harness/output.hpp"

/// `normalize`: a BGR frame to planes of normalised RGB floats; 4K on the CPU, 8K on the GPU.
namespace bench::normalize {

constexpr double tolerance = 1e-5;

struct Data {
  Data(int cols, int rows);

  int width, height;
  Array<std::uint8_t> frame;
  Output<float> planes;
};

Data& data(Device device);

}  // namespace bench::normalize
