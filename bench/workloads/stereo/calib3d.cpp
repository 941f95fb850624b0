#include <memory>
#include <opencv2/calib3d.hpp>

#include "workloads/stereo/workload.hpp"

namespace bench::stereo {
namespace {

/// The matcher and its result live on, so that it can reuse its buffers. Filters that we lack are off, but
/// for StereoSGBM's left-right check, which has no switch.
Trial run_matcher(const cv::Ptr<cv::StereoMatcher>& matcher) {
  Data& d = data(Device::cpu);
  const cv::Mat left(d.height, d.width, CV_8U, d.left.data()), right(left.size(), CV_8U, d.right.data());
  const cv::Mat floats(left.size(), CV_32F, d.disparity.data());
  const auto sixteenths = std::make_shared<cv::Mat>();
  matcher->setDisp12MaxDiff(-1);
  matcher->setSpeckleWindowSize(0);
  return d.matched_by(
      Device::cpu, [=] { matcher->compute(left, right, *sixteenths); },
      [=] { sixteenths->convertTo(floats, CV_32F, 1.0 / 16); });
}

Trial block_matching() {
  const auto matcher = cv::StereoBM::create(disparities, 9);
  matcher->setUniquenessRatio(uniqueness_percent);
  return run_matcher(matcher);
}

/// The penalties are those that OpenCV's documentation recommends for blocks of 3 x 3.
Trial semi_global() {
  const auto matcher = cv::StereoSGBM::create(0, disparities, 3, 8 * 9, 32 * 9);
  matcher->setUniquenessRatio(uniqueness_percent);
  matcher->setMode(cv::StereoSGBM::MODE_HH4);
  return run_matcher(matcher);
}

const Case cases[] = {{"stereo/cpu/opencv", block_matching}, {"sgm/cpu/opencv", semi_global}};

}  // namespace
}  // namespace bench::stereo
