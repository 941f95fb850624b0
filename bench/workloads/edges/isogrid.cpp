#include "workloads/edges/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::edges {
namespace {

/// The peers round the blur to bytes.
template <bool rounds>
auto edges() {
  const auto strong = ig::sobel_magnitude() | ig::threshold(limit);
  if constexpr (rounds)
    return ig::gaussian<5>() | ig::cast<std::uint8_t> | strong;
  else
    return ig::gaussian<5>() | strong;
}

template <Device device, bool rounds, bool at_run_time = false>
Trial fused() {
  Data& d = data(device);
  const ig::View<const std::uint8_t, 2> grey{d.grey.data(device), {d.height, d.width}, space_of(device)};
  const ig::View<std::uint8_t, 2> mask{d.mask.data(device), grey.extents(), space_of(device)};
  const auto steps = erased_if<at_run_time>(edges<rounds>());
  return d.trial(device, rounds ? 6 : 1e-3, [=, exec = executor_for<device>()] {
    ig::transform(exec, ig::read(grey) | steps, ig::write(mask));
  });
}

const Case on_cpu[] = {{"edges/cpu/isogrid", fused<Device::cpu, true>},
                       {"edges/cpu/isogrid_float", fused<Device::cpu, false>},
                       {"pipeline_edges/cpu/compiled", fused<Device::cpu, true>},
                       {"pipeline_edges/cpu/isogrid", fused<Device::cpu, true, true>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"edges/cuda/isogrid", fused<Device::cuda, true>},
                       {"edges/cuda/isogrid_float", fused<Device::cuda, false>},
                       {"pipeline_edges/cuda/compiled", fused<Device::cuda, true>},
                       {"pipeline_edges/cuda/isogrid", fused<Device::cuda, true, true>}};
#endif

}  // namespace
}  // namespace bench::edges
