#include "workloads/reductions/workload.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>

#include "harness/floor.hpp"

namespace bench::reductions {
namespace {

Array<float> random_values(std::size_t length) {
  Array<float> array = random_floats(length);
  array.host()[length / 7 * 5] = -1;
  array.host()[length / 3] = 2;
  return array;
}

void require_winner(Winner<std::int64_t> found, std::span<const float> among,
                    std::span<const float>::iterator expected) {
  const std::int64_t index = expected - among.begin();
  if (found.key != *expected || found.index != index)
    throw std::runtime_error("found " + std::to_string(found.key) + " at " + std::to_string(found.index) +
                             ", not " + std::to_string(*expected) + " at " + std::to_string(index));
}

Trial checked_by(Device device, Memory& output, const std::function<void()>& run,
                 const std::function<void(std::span<const float>)>& compare) {
  const auto check = [=, &output] {
    output.spoil(device);
    run();
    output.fetch(device);
    compare(values(device).host());
  };
  return {.run = run, .check = check};
}

template <Device device>
Trial floor() {
  return floor_trial(device, values(device), values(device).bytes());
}

const Case cases[] = {{"sum/cpu/floor", floor<Device::cpu>},
                      {"sum/cuda/floor", floor<Device::cuda>},
                      {"minmaxloc/cpu/floor", floor<Device::cpu>}};

}  // namespace

Array<float>& values(Device device) {
  if (device == Device::cuda) {
    static Array<float> large = random_values(std::size_t{1} << 28);
    return large;
  }
  static Array<float> small = random_values(std::size_t{1} << 26);
  return small;
}

Trial summing(Device device, std::size_t length, Array<float>& total, const std::function<void()>& run) {
  return checked_by(device, total, run, [length, &total](std::span<const float> all) {
    const std::span<const float> summed = all.first(length);
    const double expected = std::accumulate(summed.begin(), summed.end(), 0.0), found = total.host()[0];
    if (!(std::abs(found / expected - 1) < 1e-6))
      throw std::runtime_error("the sum is " + std::to_string(found) + ", not " + std::to_string(expected));
  });
}

Trial locating_extremes(Device device, Memory& output, const WinnerAt& found,
                        const std::function<void()>& run) {
  return checked_by(device, output, run, [found](std::span<const float> all) {
    require_winner(found(0), all, std::ranges::min_element(all));
    require_winner(found(1), all, std::ranges::max_element(all));
  });
}

Trial locating_in_rows(Device device, std::size_t width, Memory& output, const WinnerAt& found,
                       const std::function<void()>& run) {
  return checked_by(device, output, run, [width, found](std::span<const float> all) {
    for (std::size_t row = 0; row < all.size() / width; ++row) {
      const std::span<const float> line = all.subspan(row * width, width);
      require_winner(found(row), line, std::ranges::min_element(line));
    }
  });
}

}  // namespace bench::reductions
