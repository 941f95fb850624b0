#include "workloads/stereo/workload.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace bench::stereo {
namespace {

constexpr int band_rows = 40;
/// As far as a window and its gradients reach, and a little more.
constexpr int border = 8;

int planted(int row) { return 2 + row / band_rows * 37 % (disparities - 4); }

void check_disparities(Data& d) {
  for (int row = 0; row < d.height; ++row) {
    if (row % band_rows < border || row % band_rows >= band_rows - border) continue;
    for (int col = disparities + border; col < d.width - border; ++col) {
      const float found = d.disparity.data()[row * d.width + col];
      if (std::abs(found - static_cast<float>(planted(row))) <= 0.5F) continue;
      std::ostringstream message;
      message << "row " << row << ", column " << col << " has disparity " << found << ", not "
              << planted(row);
      throw std::runtime_error(message.str());
    }
  }
}

}  // namespace

Data::Data(int cols, int rows)
    : width(cols),
      height(rows),
      left(random_bytes(static_cast<std::size_t>(cols) * rows, 1)),
      right(random_bytes(left.size(), 2)),
      disparity(left.size()) {
  for (int row = 0; row < rows; ++row)
    for (int col = 0; col + planted(row) < cols; ++col) {
      std::uint8_t& pixel = right.data()[row * cols + col];
      pixel = std::clamp(left.data()[row * cols + col + planted(row)] + pixel % 5 - 2, 1, 255);
    }
}

Trial Data::matched_by(Device device, const std::function<void()>& run,
                       const std::function<void()>& to_floats) {
  const auto check = [this, device, run, to_floats] {
    disparity.spoil(device);
    run();
    to_floats();
    disparity.fetch(device);
    check_disparities(*this);
  };
  return {.run = run, .check = check};
}

Data& data(Device device) {
  if (device == Device::cuda) {
    static Data large(1920, 1080);
    return large;
  }
  static Data small(1280, 720);
  return small;
}

}  // namespace bench::stereo
