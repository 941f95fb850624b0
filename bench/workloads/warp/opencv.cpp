#include <opencv2/imgproc.hpp>

#include "workloads/opencv_planes.hpp"
#include "workloads/warp/workload.hpp"

namespace bench::warp {
namespace {

/// Patches go to the cores, so each stays in cache from the warp to the store.
Trial patch_by_patch() {
  const cv::Mat image(height, width, CV_8UC3, frame().data());
  const cv::Mat planes(patch_count * 3 * side, side, CV_32F, tensor().data());
  const auto some_patches = [=](const cv::Range& range) {
    thread_local cv::Mat patch, bgr[3];
    for (int n = range.start; n < range.end; ++n) {
      cv::warpAffine(image, patch, cv::Matx23f(matrices()[n].data()), {side, side},
                     cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
      cv::split(patch, bgr);
      for (int c = 0; c < 3; ++c)
        normalize_plane(bgr[2 - c], c, planes.rowRange(cv::Range(0, side) + (3 * n + c) * side));
    }
  };
  return tensor().written_by(Device::cpu, opencv_tolerance,
                             [=] { cv::parallel_for_({0, patch_count}, some_patches); });
}

const Case opencv{"warp/cpu/opencv", patch_by_patch};

}  // namespace
}  // namespace bench::warp
