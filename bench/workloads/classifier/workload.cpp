#include "workloads/classifier/workload.hpp"

#include "workloads/imagenet.hpp"

namespace bench::classifier {
namespace {

std::vector<Photo> full_hd_frames() {
  std::vector<Photo> all{{1920, 1080, 0}};
  while (all.size() < 16) all.push_back({1920, 1080, all.back().end()});
  return all;
}

std::vector<float> reference(Device device) {
  std::vector<float> values;
  for (const Photo& photo : photos(device)) {
    const auto position = [&](int index, int length) {
      return (cut(photo, length) + index + 0.5) * length / resized(photo, length);
    };
    for (int c = 0; c < 3; ++c)
      for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
          values.push_back(imagenet::normalized(
              level_of_photo(position(x, photo.width), position(y, photo.height), c), c));
  }
  return values;
}

}  // namespace

const std::vector<Photo>& photos(Device device) {
  static const std::vector<Photo> on_cpu = mixed_photos(64), on_gpu = full_hd_frames();
  return device == Device::cuda ? on_gpu : on_cpu;
}

Array<std::uint8_t>& pixels(Device device) {
  return made_once<Array<std::uint8_t>>(device, [](Device on) { return pixels_of(photos(on)); });
}

Output<float>& tensor(Device device) {
  return made_once<Output<float>>(device, [](Device on) { return reference(on); });
}

Trial trial_of(Device device, const std::function<void()>& run) {
  return tensor(device).written_by(device, imagenet::levels(3), run);
}

}  // namespace bench::classifier
