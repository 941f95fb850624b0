#pragma once

#include <cstddef>
#include <functional>

#include "harness/case.hpp"
#include "harness/memory.hpp"

/// `saxpy` and `zip`: y = a * x + y, in place; 2^24 floats on the CPU, 2^28 on the GPU.
namespace bench::saxpy {

constexpr float a = 0.75f;

struct Data {
  explicit Data(std::size_t size);

  Array<float> x, y;
};

Data& data(Device device);

/// The trial of a `run` that updates y once.
Trial trial(Device device, const std::function<void()>& run);

}  // namespace bench::saxpy
