#include "workloads/edges/workload.hpp"

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/floor.hpp"

namespace bench::edges {
namespace {

int reflected(int position, int length) { return length - 1 - std::abs(length - 1 - std::abs(position)); }

/// Weights laid over the rows, or down the columns.
std::vector<double> filtered(const std::vector<double>& image, int width, const std::vector<double>& weights,
                             bool down) {
  const int height = static_cast<int>(image.size()) / width, radius = static_cast<int>(weights.size()) / 2;
  std::vector<double> result(image.size());
  for (int row = 0; row < height; ++row)
    for (int k = -radius; k <= radius; ++k)
      for (int col = 0; col < width; ++col)
        result[row * width + col] +=
            weights[k + radius] *
            image[down ? reflected(row + k, height) * width + col : row * width + reflected(col + k, width)];
  return result;
}

template <Device device>
Trial floor() {
  Data& d = data(device);
  return floor_trial(device, d.grey, d.grey.bytes(), &d.mask);
}

const Case cases[] = {{"edges/cpu/floor", floor<Device::cpu>}, {"edges/cuda/floor", floor<Device::cuda>}};

}  // namespace

Data::Data(int cols, int rows)
    : width(cols), height(rows), grey(random_bytes(width * height)), mask(width * height) {}

Trial Data::trial(Device device, double margin, const std::function<void()>& run) {
  const auto check = [=, this] {
    mask.spoil(device);
    run();
    mask.fetch(device);
    const auto both_ways = [&](const std::vector<double>& image, const std::vector<double>& across,
                               const std::vector<double>& down) {
      return filtered(filtered(image, width, across, false), width, down, true);
    };
    const std::vector<double> binomial{1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0};
    const auto blurred = both_ways({grey.data(), grey.data() + grey.size()}, binomial, binomial);
    const auto x = both_ways(blurred, {-1, 0, 1}, {1, 2, 1}), y = both_ways(blurred, {1, 2, 1}, {-1, 0, 1});
    const std::uint8_t* const found = mask.data();
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double over = std::sqrt(x[i] * x[i] + y[i] * y[i]) - limit;
      if (std::abs(over) > margin && found[i] != (over > 0 ? 255 : 0))
        throw std::runtime_error("pixel " + std::to_string(i) + " is wrong");
    }
  };
  return {.run = run, .check = check};
}

Data& data(Device device) {
  if (device == Device::cuda) {
    static Data large(7680, 4320);
    return large;
  }
  static Data small(3840, 2160);
  return small;
}

}  // namespace bench::edges
