#include "workloads/augment/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::augment {
namespace {

/// The list of what `make` gives for each sample.
template <class Make>
auto each_of(const std::vector<Sample>& all, const Make& make) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Make, const Sample&>>> list;
  list.reserve(all.size());
  for (const Sample& sample : all) list.push_back(std::invoke(make, sample));
  return list;
}

auto augmentation(const std::vector<Sample>& all) {
  const ig::Size size{.width = side, .height = side};
  const auto own = [&](const auto& make) { return ig::per_item(each_of(all, make)); };
  return ig::crop(each_of(all, &Sample::crop)) | ig::resize(size) |
         own([](const Sample& s) { return ig::flip(s.flips); }) | ig::cast<std::uint8_t> |
         ig::warp(each_of(all, &Sample::rotation), size) | ig::cast<std::uint8_t> |
         own([](const Sample& s) { return ig::adjust_brightness(s.jitter.brightness); }) |
         ig::adjust_contrast(each_of(all, [](const Sample& s) { return s.jitter.contrast; })) |
         own([](const Sample& s) { return ig::adjust_saturation(s.jitter.saturation); }) |
         own([](const Sample& s) { return ig::adjust_hue(s.jitter.hue); }) |
         own([](const Sample& s) { return ig::gaussian<blur_side>(s.sigma); }) |
         own([](const Sample& s) { return ig::erase(s.erased); }) | normalize_for_imagenet();
}

template <Device device>
Trial fused() {
  const auto batch = each_of(samples(device), [](const Sample& sample) {
    const Photo& photo = sample.photo;
    return ig::View<const Bgr, 2>{
        pixels(device).data(device) + photo.offset, {photo.height, photo.width}, space_of(device)};
  });
  const ig::View<float, 4> planes{
      tensor(device).data(device), {batch.size(), 3, side, side}, space_of(device)};
  return trial_of(device, [=, exec = executor_for<device>()] {
    ig::transform(exec, ig::read(batch) | augmentation(samples(device)), ig::planar(planes));
  });
}

const Case on_cpu{"augment/cpu/isogrid", fused<Device::cpu>};
#ifdef __CUDACC__
const Case on_gpu{"augment/cuda/isogrid", fused<Device::cuda>};
#endif

}  // namespace
}  // namespace bench::augment
