#include <mutex>
#include <opencv2/imgproc.hpp>

#include "workloads/arrays/workload.hpp"

// `calcHist` uses one core, so bands go to all of them.

namespace bench::arrays {
namespace {

void count_in_bands() {
  constexpr int cols = 8192, bands = 16, bins = 256;
  const cv::Mat image(static_cast<int>(bytes(Device::cpu).size() / cols), cols, CV_8U,
                      bytes(Device::cpu).data());
  cv::Mat total(bins, 1, CV_32S, counts(Device::cpu).data());
  total = 0;
  std::mutex adding;
  const auto count = [&](const cv::Range& rows) {
    cv::Mat own;
    cv::calcHist(std::vector{image.rowRange(rows)}, {0}, {}, own, {bins}, {0, bins});
    const std::scoped_lock lock{adding};
    cv::add(total, own, total, {}, CV_32S);
  };
  cv::parallel_for_({0, image.rows}, count, bands);
}

const Case on_cpu{"histogram/cpu/opencv",
                  [] { return counts(Device::cpu).written_by(Device::cpu, 0, count_in_bands); }};

}  // namespace
}  // namespace bench::arrays
