#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "workloads/letterbox/workload.hpp"

// Bands of rows go to the cores, so that the converted pixels never leave the cache. A band is a whole number
// of periods of the resize, and so gives the pixels that resizing the whole frame would.

namespace bench::letterbox {
namespace {

template <int side>
Trial in_bands() {
  constexpr int bands = 18, rows = height / bands, small_rows = picture_rows(side) / bands,
                top = (side - picture_rows(side)) / 2;
  static_assert(small_rows * bands == picture_rows(side));
  Output<float>& output = tensor(Device::cpu, side);
  const cv::Mat luma(height, width, CV_8U, frames(Device::cpu).data());
  const cv::Mat chroma(height / 2, width / 2, CV_8UC2, luma.data + height * width);
  const cv::Mat planes(3 * side, side, CV_32F, output.data());

  const auto some_bands = [=](const cv::Range& range) {
    thread_local cv::Mat rgb, small, channels[3];
    for (int band = range.start; band < range.end; ++band) {
      cv::cvtColorTwoPlane(luma.rowRange(band * rows, (band + 1) * rows),
                           chroma.rowRange(band * rows / 2, (band + 1) * rows / 2), rgb,
                           cv::COLOR_YUV2RGB_NV12);
      cv::resize(rgb, small, {side, small_rows});
      cv::split(small, channels);
      for (int c = 0; c < 3; ++c)
        channels[c].convertTo(
            planes.rowRange(cv::Range(0, small_rows) + (c * side + top + band * small_rows)), CV_32F,
            1.0 / 255);
      // Six of the bands also fill one of the margins each.
      if (band % 3 == 0) {
        const int first = band / 6 * side + (band % 2 == 0 ? 0 : side - top);
        std::fill_n(planes.row(first).ptr<float>(), top * side, padding / 255.0f);
      }
    }
  };
  return output.written_by(Device::cpu, byte_tolerance, [=] { cv::parallel_for_({0, bands}, some_bands); });
}

const Case cases[] = {{"letterbox608/cpu/opencv", in_bands<608>}, {"letterbox640/cpu/opencv", in_bands<640>}};

}  // namespace
}  // namespace bench::letterbox
