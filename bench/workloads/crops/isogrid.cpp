#include <isogrid/isogrid.hpp>
#include <vector>

#include "workloads/crops/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::crops {
namespace {

struct Gamma {
  float exponent;
  ISOGRID_HD float operator()(float v) const { return ig::pow(v, exponent); }
};

/// `steps()` come between the frame and the tensor.
template <Device device, class Steps>
Trial trial_of(Variant variant, double tolerance, const Steps& steps) {
  const ig::View<const Bgr, 2> image{frame().data(device), {frame_height, frame_width}, space_of(device)};
  const ig::View<float, 4> out{tensor(variant).data(device), {box_count, 3, side, side}, space_of(device)};
  return tensor(variant).written_by(device, tolerance, [=, exec = executor_for<device>()] {
    ig::transform(exec, ig::read(image) | steps(), ig::planar(out));
  });
}

auto resized() {
  static const std::vector<ig::Rect> rects = [] {
    std::vector<ig::Rect> all;
    for (const Box& box : boxes())
      all.push_back({.x = box.x, .y = box.y, .width = box.width, .height = box.height});
    return all;
  }();
  return ig::crop(rects) | ig::resize({.width = side, .height = side}) | ig::swap_rb;
}

template <Device device>
Trial plain() {
  return trial_of<device>(Variant::plain, float_tolerance,
                          [] { return resized() | normalize_for_imagenet(); });
}

template <Device device>
Trial as_pipeline() {
  return trial_of<device>(
      Variant::plain, float_tolerance,
      [pipeline = ig::Pipeline{resized() | normalize_for_imagenet()}] { return pipeline; });
}

template <Device device>
Trial with_gamma() {
  return trial_of<device>(Variant::gamma, float_tolerance, [] {
    return resized() | ig::each_channel(Gamma{gamma_exponent}) | normalize_for_imagenet();
  });
}

/// Rounds to bytes and looks the rest up, as the peers do.
Trial with_table_of_gamma() {
  return trial_of<Device::cpu>(Variant::gamma, byte_tolerance, [] {
    return resized() | ig::cast<std::uint8_t> | ig::tabulate(Gamma{gamma_exponent}) |
           normalize_for_imagenet();
  });
}

const Case on_cpu[] = {{"crops/cpu/isogrid", plain<Device::cpu>},
                       {"pipeline_crops/cpu/compiled", plain<Device::cpu>},
                       {"pipeline_crops/cpu/isogrid", as_pipeline<Device::cpu>},
                       {"crops_gamma/cpu/isogrid", with_table_of_gamma},
                       {"crops_gamma/cpu/isogrid_float", with_gamma<Device::cpu>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"crops/cuda/isogrid", plain<Device::cuda>},
                       {"pipeline_crops/cuda/compiled", plain<Device::cuda>},
                       {"pipeline_crops/cuda/isogrid", as_pipeline<Device::cuda>},
                       {"crops_gamma/cuda/isogrid", with_gamma<Device::cuda>}};
#endif

}  // namespace
}  // namespace bench::crops
