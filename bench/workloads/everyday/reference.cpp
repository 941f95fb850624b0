#include "workloads/everyday/reference.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bench::everyday {
namespace {

/// Positions along one axis, with weights of any sum.
using Taps = std::vector<std::pair<int, double>>;

double cubic(double x, double slope) {
  x = std::abs(x);
  if (x < 1) return ((slope + 2) * x - (slope + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * slope : 0;
}

Taps resize_taps(Call call, int index, int before, int after) {
  const double ratio = static_cast<double>(before) / after, center = (index + 0.5) * ratio;
  const bool widens = call == Call::shrink_linear || call == Call::shrink_cubic;
  const double width = widens ? std::max(ratio, 1.0) : 1;
  Taps taps;
  for (auto at = static_cast<int>(center - 2 * ratio - 3); at < center + 2 * ratio + 3; ++at) {
    const double x = (at + 0.5 - center) / width;
    double weight = std::max(1 - std::abs(x), 0.0);
    if (call == Call::shrink_cubic || call == Call::resize_cubic) weight = cubic(x, widens ? -0.5 : -0.75);
    if (call == Call::resize_area) weight = std::clamp(ratio / 2 - std::abs(x) + 0.5, 0.0, 1.0);
    if (weight != 0 && (!widens || (at >= 0 && at < before)))
      taps.emplace_back(std::clamp(at, 0, before - 1), weight);
  }
  return taps;
}

/// A box for a sigma of 0.
Taps blur_taps(int side, double sigma, int index, int length) {
  Taps taps;
  for (int k = -side / 2; k <= side / 2; ++k)
    taps.emplace_back(length - 1 - std::abs(length - 1 - std::abs(index + k)),
                      sigma > 0 ? std::exp(-k * k / (2 * sigma * sigma)) : 1);
  return taps;
}

Taps taps_of(Call call, int index, int before, int after) {
  switch (call) {
    case Call::gaussian5: return blur_taps(5, sigma5, index, before);
    case Call::gaussian15: return blur_taps(15, sigma15, index, before);
    case Call::box7: return blur_taps(7, 0, index, before);
    case Call::box15: return blur_taps(15, 0, index, before);
    case Call::box31: return blur_taps(31, 0, index, before);
    case Call::pyr_down: {
      Taps taps = blur_taps(5, 0, 2 * index, before);
      taps[1].second = taps[3].second = 4;
      taps[2].second = 6;
      return taps;
    }
    default: return resize_taps(call, index, before, after);
  }
}

class Reference {
 public:
  Reference(const Job& job, Conventions conventions, const Place& place)
      : job_{job}, is_opencv_{conventions == Conventions::opencv}, place_{place} {}

  double value() const {
    const auto [frame, row, col, channel] = place_;
    switch (job_.call) {
      case Call::median3: return ranked(3, 4);
      case Call::dilate7: return ranked(7, 7 * 7 - 1);
      case Call::dilate31: return ranked(31, 31 * 31 - 1);
      case Call::affine:
      case Call::perspective: return warped();
      case Call::remap: {
        const float* const position = job_.positions().data() + 2 * (row * job_.to.width + col);
        return blended(position[0], position[1]);
      }
      case Call::turn: return at(job_.from.height - 1 - col, row, channel);
      case Call::flip: return at(row, job_.from.width - 1 - col, channel);
      case Call::gray: return luma(row, col);
      case Call::lookup: return table()[static_cast<int>(at(row, col, channel))];
      case Call::from_nv12: return decoded();
      case Call::to_nv12: return encoded();
      case Call::mean_variance: return statistic();
      default: return filtered();
    }
  }

 private:
  double at(int row, int col, int channel) const {
    return value_in(job_.from, input_, {place_.frame, row, col, channel});
  }

  double luma(int row, int col) const {
    return 0.299 * at(row, col, 0) + 0.587 * at(row, col, 1) + 0.114 * at(row, col, 2);
  }

  double filtered() const {
    const Call call = is_opencv_ && job_.call <= Call::shrink_cubic ? Call::resize_area : job_.call;
    const Taps across = taps_of(call, place_.col, job_.from.width, job_.to.width);
    double sum = 0, weights = 0;
    for (const auto& [row, down] : taps_of(call, place_.row, job_.from.height, job_.to.height))
      for (const auto& [col, along] : across) {
        sum += down * along * at(row, col, place_.channel);
        weights += down * along;
      }
    return sum / weights;
  }

  double ranked(int side, int rank) const {
    std::vector<double> values(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i)
      values[i] = at(std::clamp(place_.row + i / side - side / 2, 0, job_.from.height - 1),
                     std::clamp(place_.col + i % side - side / 2, 0, job_.from.width - 1), place_.channel);
    std::ranges::nth_element(values, values.begin() + rank);
    return values[rank];
  }

  double warped() const {
    const auto matrix = job_.matrix();
    const auto times = [&](int row) {
      return double{matrix[3 * row]} * place_.col + double{matrix[3 * row + 1]} * place_.row +
             matrix[3 * row + 2];
    };
    return blended(times(0) / times(2), times(1) / times(2));
  }

  double blended(double x, double y) const {
    double sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const int row = static_cast<int>(std::floor(y)) + corner / 2,
                col = static_cast<int>(std::floor(x)) + corner % 2;
      if (row >= 0 && row < job_.from.height && col >= 0 && col < job_.from.width)
        sum += (1 - std::abs(y - row)) * (1 - std::abs(x - col)) * at(row, col, place_.channel);
    }
    return sum;
  }

  // BT.601, of limited range. OpenCV takes any luma under 16 for 16.

  double decoded() const {
    const double sample = at(place_.row, place_.col, 0);
    const double y = (std::max(sample, is_opencv_ ? 16.0 : 0.0) - 16) * 255 / 219;
    const auto chroma = [&](int which) {
      return (at(job_.to.height + place_.row / 2, place_.col / 2 * 2 + which, 0) - 128) * 255 / 224;
    };
    const double red = y + 1.402 * chroma(1), blue = y + 1.772 * chroma(0);
    return std::array{red, (y - 0.299 * red - 0.114 * blue) / 0.587, blue}[place_.channel];
  }

  double encoded() const {
    const int width = job_.from.width, height = job_.from.height;
    if (place_.row < height) return 16 + luma(place_.row, place_.col) * 219 / 255;
    const int index = (place_.row - height) * width + place_.col, samples = width * height / 4;
    const int sample = is_opencv_ ? index % samples : index / 2, pixels = is_opencv_ ? 1 : 4;
    const bool is_v = is_opencv_ ? index >= samples : index % 2 == 1;
    double sum = 0;
    for (int i = 0; i < pixels; ++i) {
      const int row = sample / (width / 2) * 2 + i / 2, col = sample % (width / 2) * 2 + i % 2;
      sum += (at(row, col, is_v ? 0 : 2) - luma(row, col)) / (is_v ? 1.402 : 1.772);
    }
    return 128 + sum / pixels * 224 / 255;
  }

  /// Column 0 is the mean, and column 1 the variance.
  double statistic() const {
    const Images& from = job_.from;
    long double sum = 0, squares = 0;
    for (int row = 0; row < from.frames * from.height; ++row)
      for (int col = 0; col < from.width; ++col) {
        const double value = at(row, col, place_.channel);
        sum += value;
        squares += value * value;
      }
    const long double count = static_cast<double>(from.frames) * from.height * from.width, mean = sum / count;
    return static_cast<double>(place_.col == 0 ? mean : squares / count - mean * mean);
  }

  const Job& job_;
  bool is_opencv_;
  Place place_;
  const std::byte* input_ = static_cast<const std::byte*>(job_.input().on(Device::cpu));
};

}  // namespace

double value_in(const Images& images, const std::byte* memory, const Place& place) {
  const void* const row = memory + (place.frame * images.height + place.row) * images.pitch();
  const int index = place.col * images.channels + place.channel;
  switch (images.channel_bytes) {
    case 1: return static_cast<const std::uint8_t*>(row)[index];
    case 2: return static_cast<const std::uint16_t*>(row)[index];
    case 4: return static_cast<const float*>(row)[index];
    default: return static_cast<const double*>(row)[index];
  }
}

double expected(const Job& job, Conventions conventions, const Place& place) {
  const double value = Reference{job, conventions, place}.value();
  const int bytes = job.to.channel_bytes;
  return bytes > 2 ? value : std::clamp(value, 0.0, bytes == 1 ? 255.0 : 65535.0);
}

}  // namespace bench::everyday
