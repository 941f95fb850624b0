#include "workloads/saxpy/workload.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <string>

#include "harness/gpu.hpp"

namespace bench::saxpy {
namespace {

void randomize(Array<float>& values, unsigned seed) {
  std::minstd_rand random(seed);
  std::ranges::generate(values.host(), [&] { return 1 + static_cast<float>(random()) * 0x1p-31f; });
}

}  // namespace

Data::Data(std::size_t size) : x(size), y(size) { randomize(x, 1); }

Data& data(Device device) {
  if (device == Device::cuda) {
    static Data large(std::size_t{1} << 28);
    return large;
  }
  static Data small(std::size_t{1} << 24);
  return small;
}

Trial trial(Device device, const std::function<void()>& run) {
  const auto check = [device, run] {
    Data& d = data(device);
    Array<float> before(d.y.size());
    randomize(before, 2);
    if (device == Device::cuda)
      gpu::copy(before.data(), d.y.data(device), before.bytes());
    else
      std::ranges::copy(before.host(), d.y.data());
    run();
    d.y.fetch(device);
    const float *x = d.x.data(), *y = d.y.data(), *old_y = before.data();
    for (std::size_t i = 0; i < before.size(); ++i)
      if (const bool right = std::abs(double{a} * x[i] + old_y[i] - y[i]) < 1e-6; !right)
        throw std::runtime_error("element " + std::to_string(i) + " is wrong");
  };
  return {.run = run, .check = check};
}

}  // namespace bench::saxpy
