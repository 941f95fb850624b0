#include "workloads/edges/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::edges {
namespace {

template <Device device>
Trial fused() {
  Data& d = data(device);
  const ig::View<const std::uint8_t, 2> grey{d.grey.data(device), {d.height, d.width}, space_of(device)};
  const ig::View<std::uint8_t, 2> mask{d.mask.data(device), grey.extents(), space_of(device)};
  return d.trial(device, 1e-3, [=, exec = executor_for<device>()] {
    ig::transform(exec, ig::read(grey) | ig::gaussian<5>() | ig::sobel_magnitude() | ig::threshold(limit),
                  ig::write(mask));
  });
}

const Case on_cpu{"edges/cpu/isogrid", fused<Device::cpu>};
#ifdef __CUDACC__
const Case on_gpu{"edges/cuda/isogrid", fused<Device::cuda>};
#endif

}  // namespace
}  // namespace bench::edges
