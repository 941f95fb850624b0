#include "workloads/edges/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::edges {
namespace {

/// The peers round the blur to bytes.
template <Device device, bool rounds>
Trial fused() {
  Data& d = data(device);
  const ig::View<const std::uint8_t, 2> grey{d.grey.data(device), {d.height, d.width}, space_of(device)};
  const ig::View<std::uint8_t, 2> mask{d.mask.data(device), grey.extents(), space_of(device)};
  return d.trial(device, rounds ? 6 : 1e-3, [=, exec = executor_for<device>()] {
    const auto blurred = ig::read(grey) | ig::gaussian<5>();
    const auto strong = ig::sobel_magnitude() | ig::threshold(limit);
    if constexpr (rounds)
      ig::transform(exec, blurred | ig::cast<std::uint8_t> | strong, ig::write(mask));
    else
      ig::transform(exec, blurred | strong, ig::write(mask));
  });
}

const Case on_cpu[] = {{"edges/cpu/isogrid", fused<Device::cpu, true>},
                       {"edges/cpu/isogrid_float", fused<Device::cpu, false>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"edges/cuda/isogrid", fused<Device::cuda, true>},
                       {"edges/cuda/isogrid_float", fused<Device::cuda, false>}};
#endif

}  // namespace
}  // namespace bench::edges
