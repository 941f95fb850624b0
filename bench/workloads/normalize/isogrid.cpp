#include <isogrid/isogrid.hpp>

#include "workloads/normalize/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::normalize {
namespace {

template <Device device>
Trial fused() {
  Data& d = data(device);
  const ig::View<const Bgr, 2> image{d.frame.data(device), {d.height, d.width}, space_of(device)};
  const ig::View<float, 3> planes{d.planes.data(device), {3, d.height, d.width}, space_of(device)};
  return d.planes.written_by(device, tolerance, [=, exec = executor_for<device>()] {
    ig::transform(exec, ig::read(image) | ig::swap_rb | normalize_for_imagenet(), ig::planar(planes));
  });
}

const Case on_cpu{"normalize/cpu/isogrid", fused<Device::cpu>};
#ifdef __CUDACC__
const Case on_gpu{"normalize/cuda/isogrid", fused<Device::cuda>};
#endif

}  // namespace
}  // namespace bench::normalize
