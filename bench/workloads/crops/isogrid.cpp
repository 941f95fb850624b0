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

/// With `tabulates`, it rounds to bytes and looks the rest up, as the peers do.
template <Variant variant, Device device, bool tabulates = false>
Trial fused() {
  const ig::View<const Bgr, 2> image{frame().data(device), {frame_height, frame_width}, space_of(device)};
  const ig::View<float, 4> out{tensor(variant).data(device), {box_count, 3, side, side}, space_of(device)};
  std::vector<ig::Rect> rects;
  for (const Box& box : boxes())
    rects.push_back({.x = box.x, .y = box.y, .width = box.width, .height = box.height});

  return tensor(variant).written_by(
      device, tabulates ? byte_tolerance : float_tolerance, [=, exec = executor_for<device>()] {
        const auto resized =
            ig::read(image) | ig::crop(rects) | ig::resize({.width = side, .height = side}) | ig::swap_rb;
        if constexpr (tabulates)
          ig::transform(exec,
                        resized | ig::cast<std::uint8_t> | ig::tabulate(Gamma{gamma_exponent}) |
                            normalize_for_imagenet(),
                        ig::planar(out));
        else if constexpr (variant == Variant::gamma)
          ig::transform(exec, resized | ig::each_channel(Gamma{gamma_exponent}) | normalize_for_imagenet(),
                        ig::planar(out));
        else
          ig::transform(exec, resized | normalize_for_imagenet(), ig::planar(out));
      });
}

const Case on_cpu[] = {{"crops/cpu/isogrid", fused<Variant::plain, Device::cpu>},
                       {"crops_gamma/cpu/isogrid", fused<Variant::gamma, Device::cpu, true>},
                       {"crops_gamma/cpu/isogrid_float", fused<Variant::gamma, Device::cpu>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"crops/cuda/isogrid", fused<Variant::plain, Device::cuda>},
                       {"crops_gamma/cuda/isogrid", fused<Variant::gamma, Device::cuda>}};
#endif

}  // namespace
}  // namespace bench::crops
