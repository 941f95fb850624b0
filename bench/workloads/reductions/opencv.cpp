#include <algorithm>
#include <opencv2/core.hpp>
#include <vector>

#include "workloads/reductions/workload.hpp"

namespace bench::reductions {
namespace {

/// minMaxLoc runs on one thread, so the cores each take bands. One band is the call that most people write.
template <int bands>
Trial in_bands() {
  using Found = Winner<std::int64_t>;
  static Array<Found> both{2};
  const cv::Mat image(bands, static_cast<int>(values(Device::cpu).size() / bands), CV_32F,
                      values(Device::cpu).data());
  const auto run = [image] {
    std::vector<Found> least(bands), greatest(bands);
    cv::parallel_for_({0, bands}, [&](const cv::Range& some) {
      for (int band = some.start; band < some.end; ++band) {
        double low = 0, high = 0;
        cv::Point low_at, high_at;
        cv::minMaxLoc(image.row(band), &low, &high, &low_at, &high_at);
        least[band] = {static_cast<float>(low), band * image.cols + low_at.x};
        greatest[band] = {static_cast<float>(high), band * image.cols + high_at.x};
      }
    });
    both.host()[0] = std::ranges::min(least, {}, &Found::key);
    both.host()[1] = std::ranges::max(greatest, {}, &Found::key);
  };
  return locating_extremes(Device::cpu, both, [](std::size_t which) { return both.host()[which]; }, run);
}

const Case cases[] = {{"minmaxloc/cpu/opencv", in_bands<64>}, {"minmaxloc/cpu/opencv_one_call", in_bands<1>}};

}  // namespace
}  // namespace bench::reductions
