#include "workloads/classifier/workload.hpp"

#include <random>

#include "workloads/imagenet.hpp"

namespace bench::classifier {
namespace {

double level_at(double x, double y, int channel) {
  return 128 + 60 * (std::sin(x / 23 + channel) + std::sin(y / 19 - channel));
}

std::vector<Photo> make_photos(Device device) {
  std::vector<Photo> all;
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): every run has the same photos
  std::size_t offset = 0;
  for (int i = 0; i < (device == Device::cuda ? 16 : 64); ++i) {
    Photo photo{450 + static_cast<int>(random() % 100), 330 + static_cast<int>(random() % 90), offset};
    if (i % 4 == 3) std::swap(photo.width, photo.height);
    if (device == Device::cuda) photo = {1920, 1080, offset};
    all.push_back(photo);
    offset += std::size_t{3} * photo.width * photo.height;
  }
  return all;
}

Array<std::uint8_t> make_pixels(Device device) {
  const Photo& last = photos(device).back();
  Array<std::uint8_t> bytes{last.offset + std::size_t{3} * last.width * last.height};
  for (std::uint8_t* next = bytes.data(); const Photo& photo : photos(device))
    for (int y = 0; y < photo.height; ++y)
      for (int x = 0; x < photo.width; ++x)
        for (int c = 0; c < 3; ++c)
          *next++ = static_cast<std::uint8_t>(std::lround(level_at(x + 0.5, y + 0.5, c)));
  return bytes;
}

std::vector<float> reference(Device device) {
  std::vector<float> values;
  for (const Photo& photo : photos(device)) {
    const auto position = [&](int index, int length) {
      return (photo.cut(length) + index + 0.5) * length / photo.resized(length);
    };
    for (int c = 0; c < 3; ++c)
      for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
          values.push_back(
              imagenet::normalized(level_at(position(x, photo.width), position(y, photo.height), c), c));
  }
  return values;
}

}  // namespace

const std::vector<Photo>& photos(Device device) {
  static const std::vector<Photo> on_cpu = make_photos(Device::cpu), on_gpu = make_photos(Device::cuda);
  return device == Device::cuda ? on_gpu : on_cpu;
}

Array<std::uint8_t>& pixels(Device device) {
  return made_once<Array<std::uint8_t>>(device, [](Device on) { return make_pixels(on); });
}

Output<float>& tensor(Device device) {
  return made_once<Output<float>>(device, [](Device on) { return reference(on); });
}

Trial trial_of(Device device, const std::function<void()>& run) {
  return tensor(device).written_by(device, imagenet::levels(3), run);
}

}  // namespace bench::classifier
