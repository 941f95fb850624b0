#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "workloads/edges/workload.hpp"

namespace bench::edges {
namespace {

/// Bands of rows go to the cores, so that no intermediate leaves the cache. The blur rounds to bytes, which
/// lets spatialGradient make both derivatives in one pass, and moves a magnitude by less than 6.
Trial in_bands() {
  constexpr int band_rows = 24;
  Data& d = data(Device::cpu);
  const cv::Mat grey(d.height, d.width, CV_8U, d.grey.data()), mask(d.height, d.width, CV_8U, d.mask.data());
  const auto some_bands = [=](const cv::Range& bands) {
    thread_local cv::Mat blurred, dx, dy, x, y, magnitude;
    for (int band = bands.start; band < bands.end; ++band) {
      const cv::Range rows(band * band_rows, (band + 1) * band_rows);
      const cv::Range wider(std::max(rows.start - 3, 0), std::min(rows.end + 3, grey.rows));
      cv::GaussianBlur(grey.rowRange(wider), blurred, {5, 5}, 0, 0, cv::BORDER_DEFAULT | cv::BORDER_ISOLATED);
      cv::spatialGradient(blurred, dx, dy);
      for (int row = rows.start; row < rows.end; ++row) {
        dx.row(row - wider.start).convertTo(x, CV_32F);
        dy.row(row - wider.start).convertTo(y, CV_32F);
        cv::magnitude(x, y, magnitude);
        cv::compare(magnitude, limit, mask.row(row), cv::CMP_GT);
      }
    }
  };
  return d.trial(Device::cpu, 6, [=] { cv::parallel_for_({0, grey.rows / band_rows}, some_bands); });
}

const Case opencv{"edges/cpu/opencv", in_bands};

}  // namespace
}  // namespace bench::edges
