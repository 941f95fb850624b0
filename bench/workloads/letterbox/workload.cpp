#include "workloads/letterbox/workload.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "harness/floor.hpp"

namespace bench::letterbox {
namespace {

/// BT.601 in limited range.
double channel_at(const std::uint8_t* frame, int row, int col, int channel) {
  const std::uint8_t* const chroma = frame + (height + row / 2) * width + col / 2 * 2;
  const double y = (frame[row * width + col] - 16) / 219.0;
  const double blue = y + 1.772 * (chroma[0] - 128) / 224, red = y + 1.402 * (chroma[1] - 128) / 224;
  const double rgb[] = {red, (y - 0.299 * red - 0.114 * blue) / 0.587, blue};
  return std::clamp(rgb[channel], 0.0, 1.0);
}

std::vector<float> reference(Device device, int side) {
  std::vector<float> values(frame_count(device) * 3 * side * side, padding / 255.0f);
  const int rows = picture_rows(side), top = (side - rows) / 2;
  for (int plane = 0; plane < frame_count(device) * 3; ++plane)
    for (int row = 0; row < rows; ++row)
      for (int col = 0; col < side; ++col) {
        const double y = (row + 0.5) * height / rows - 0.5, x = (col + 0.5) * width / side - 0.5;
        const auto at = [&](int down, int right) {
          return channel_at(frames(device).data() + plane / 3 * frame_bytes, static_cast<int>(y) + down,
                            static_cast<int>(x) + right, plane % 3);
        };
        const auto along = [&](int down) { return std::lerp(at(down, 0), at(down, 1), x - std::floor(x)); };
        values[(plane * side + top + row) * side + col] =
            static_cast<float>(std::lerp(along(0), along(1), y - std::floor(y)));
      }
  return values;
}

/// OpenCV raises luma under 16 to 16, so the frames have none.
Array<std::uint8_t> random_frames(int count) {
  Array<std::uint8_t> bytes = random_bytes(count * frame_bytes);
  for (std::uint8_t& byte : bytes.host()) byte = std::max<std::uint8_t>(byte, 16);
  return bytes;
}

/// Two rows in three are read.
template <Device device, int side>
Trial floor() {
  return floor_trial(device, frames(device), frames(device).bytes() * 2 / 3, &tensor(device, side));
}

const Case cases[] = {{"letterbox608/cpu/floor", floor<Device::cpu, 608>},
                      {"letterbox608/cuda/floor", floor<Device::cuda, 608>}};

}  // namespace

Array<std::uint8_t>& frames(Device device) {
  if (device == Device::cuda) {
    static Array<std::uint8_t> many = random_frames(frame_count(Device::cuda));
    return many;
  }
  static Array<std::uint8_t> one = random_frames(1);
  return one;
}

Output<float>& tensor(Device device, int side) {
  static std::map<std::pair<Device, int>, Output<float>> tensors;
  if (!tensors.contains({device, side})) tensors.emplace(std::pair{device, side}, reference(device, side));
  return tensors.at({device, side});
}

}  // namespace bench::letterbox
