#pragma once

#include <cstdint>
#include <functional>

#include "harness/case.hpp"
#include "harness/memory.hpp"

/// `stereo` is block matching over 9 x 9 pixels, and `sgm` is semi-global matching over four paths. Both
/// search 128 disparities, test for uniqueness and refine to fractions of a pixel.
namespace bench::stereo {

constexpr int disparities = 128;
constexpr int uniqueness_percent = 10;

/// A random texture, and a noisy copy in which each band of rows is shifted by a disparity of its own.
struct Data {
  Data(int cols, int rows);

  int width, height;
  Array<std::uint8_t> left, right;
  Array<float> disparity;

  /// The contenders differ in their costs and at the borders, so each is held to the planted disparity, at
  /// every pixel away from a border. `to_floats` fills `disparity` for one that has another format, and is
  /// not timed.
  Trial matched_by(
      Device device, const std::function<void()>& run, const std::function<void()>& to_floats = [] {});
};

Data& data(Device device);

}  // namespace bench::stereo
