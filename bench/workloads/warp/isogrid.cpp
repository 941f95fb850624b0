#include <vector>

#include "workloads/warp/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::warp {
namespace {

template <Device device>
Trial fused() {
  std::vector<ig::Affine> patches;
  for (const Matrix& m : matrices()) patches.push_back({{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}}});
  const ig::View<const Bgr, 2> image{frame().data(device), {height, width}, space_of(device)};
  const ig::View<float, 4> planes{tensor().data(device), {patch_count, 3, side, side}, space_of(device)};
  return tensor().written_by(device, float_tolerance, [=, exec = executor_for<device>()] {
    const auto chain = ig::read(image) | ig::warp(patches, {.width = side, .height = side}) | ig::swap_rb |
                       normalize_for_imagenet();
    ig::transform(exec, chain, ig::planar(planes));
  });
}

const Case on_cpu{"warp/cpu/isogrid", fused<Device::cpu>};
#ifdef __CUDACC__
const Case on_gpu{"warp/cuda/isogrid", fused<Device::cuda>};
#endif

}  // namespace
}  // namespace bench::warp
