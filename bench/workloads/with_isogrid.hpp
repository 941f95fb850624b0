#pragma once

#include <cstdint>
#include <isogrid/isogrid.hpp>

#include "harness/gpu.hpp"
#include "harness/memory.hpp"
#include "workloads/imagenet.hpp"

namespace bench {

namespace ig = isogrid;
using Bgr = ig::Vec<std::uint8_t, 3>;

constexpr ig::Space space_of(Device device) {
  return device == Device::cuda ? ig::Space::device : ig::Space::host;
}

template <Device device>
auto executor_for() {
  if constexpr (device == Device::cuda)
    return ig::Cuda{gpu::stream()};
  else
    return ig::Cpu{};
}

/// The steps as they are, or as a Pipeline.
template <bool at_run_time, class Steps>
auto erased_if(const Steps& steps) {
  if constexpr (at_run_time)
    return ig::Pipeline{steps};
  else
    return steps;
}

inline auto normalize_for_imagenet() {
  using imagenet::mean, imagenet::stddev;
  return ig::normalize(ig::Vec{mean[0], mean[1], mean[2]}, ig::Vec{stddev[0], stddev[1], stddev[2]});
}

}  // namespace bench
