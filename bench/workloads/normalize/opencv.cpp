#include <algorithm>

#include "workloads/normalize/workload.hpp"
#include "workloads/opencv_planes.hpp"

namespace bench::normalize {
namespace {

/// Bands of rows go to the cores, so that the split channels never leave the cache.
Trial in_bands() {
  constexpr int band_rows = 16;
  Data& d = data(Device::cpu);
  const cv::Mat image(d.height, d.width, CV_8UC3, d.frame.data());
  const cv::Mat planes(3 * d.height, d.width, CV_32F, d.planes.data());
  const auto some_bands = [=](const cv::Range& bands) {
    thread_local cv::Mat bgr[3];
    for (int band = bands.start; band < bands.end; ++band) {
      const cv::Range rows(band * band_rows, std::min((band + 1) * band_rows, image.rows));
      cv::split(image.rowRange(rows), bgr);
      for (int c = 0; c < 3; ++c) normalize_plane(bgr[2 - c], c, planes.rowRange(rows + c * image.rows));
    }
  };
  return d.planes.written_by(Device::cpu, tolerance, [=] {
    cv::parallel_for_({0, (image.rows + band_rows - 1) / band_rows}, some_bands);
  });
}

const Case opencv{"normalize/cpu/opencv", in_bands};

}  // namespace
}  // namespace bench::normalize
