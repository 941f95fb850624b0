#include "workloads/normalize/workload.hpp"

#include <span>
#include <vector>

#include "harness/floor.hpp"
#include "workloads/imagenet.hpp"

namespace bench::normalize {
namespace {

std::vector<float> reference(std::span<const std::uint8_t> bgr) {
  std::vector<float> values;
  values.reserve(bgr.size());
  for (int channel = 0; channel < 3; ++channel)
    for (std::size_t i = 2 - channel; i < bgr.size(); i += 3)
      values.push_back(imagenet::normalized(bgr[i], channel));
  return values;
}

template <Device device>
Trial floor() {
  Data& d = data(device);
  return floor_trial(device, d.frame, d.frame.bytes(), &d.planes);
}

const Case cases[] = {{"normalize/cpu/floor", floor<Device::cpu>},
                      {"normalize/cuda/floor", floor<Device::cuda>}};

}  // namespace

Data::Data(int cols, int rows)
    : width(cols), height(rows), frame(random_bytes(width * height * 3)), planes(reference(frame.host())) {}

Data& data(Device device) {
  if (device == Device::cuda) {
    static Data large(7680, 4320);
    return large;
  }
  static Data small(3840, 2160);
  return small;
}

}  // namespace bench::normalize
