#include "workloads/classifier/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::classifier {
namespace {

template <Device device>
Trial fused() {
  std::vector<ig::View<const Bgr, 2>> batch;
  for (const Photo& photo : photos(device))
    batch.push_back(
        {pixels(device).data(device) + photo.offset, {photo.height, photo.width}, space_of(device)});
  const ig::View<float, 4> planes{
      tensor(device).data(device), {batch.size(), 3, side, side}, space_of(device)};
  return trial_of(device, [=, exec = executor_for<device>()] {
    const auto resized = ig::read(batch) | ig::resize(ig::shortest_edge(edge), ig::pillow_bilinear);
    ig::transform(exec, resized | ig::center_crop({.width = side, .height = side}) | normalize_for_imagenet(),
                  ig::planar(planes));
  });
}

const Case on_cpu{"imagenet/cpu/isogrid", fused<Device::cpu>};
#ifdef __CUDACC__
const Case on_gpu{"imagenet/cuda/isogrid", fused<Device::cuda>};
#endif

}  // namespace
}  // namespace bench::classifier
