#include <cmath>
#include <opencv2/imgproc.hpp>

#include "workloads/crops/workload.hpp"
#include "workloads/opencv_planes.hpp"

// Boxes go to the cores, so each stays in cache from the resize to the store. Resizing interleaved bytes is
// about twice as fast as resizing planes or floats, at the price of rounding to whole grey levels.

namespace bench::crops {
namespace {

/// `finish(bytes, channel, plane)` turns one resized RGB channel into its plane of the tensor.
template <class Finish>
Trial resize_then(Variant variant, const Finish& finish) {
  const cv::Mat image(frame_height, frame_width, CV_8UC3, frame().data());
  const cv::Mat planes(box_count * 3 * side, side, CV_32F, tensor(variant).data());
  const auto some_boxes = [=](const cv::Range& range) {
    thread_local cv::Mat resized, bgr[3];
    for (int n = range.start; n < range.end; ++n) {
      const Box& box = boxes()[n];
      cv::resize(image(cv::Rect(box.x, box.y, box.width, box.height)), resized, {side, side});
      cv::split(resized, bgr);
      for (int c = 0; c < 3; ++c)
        finish(bgr[2 - c], c, planes.rowRange((3 * n + c) * side, (3 * n + c + 1) * side));
    }
  };
  return tensor(variant).written_by(Device::cpu, byte_tolerance,
                                    [=] { cv::parallel_for_({0, box_count}, some_boxes); });
}

/// One table does the power and the normalisation, three times as fast as cv::pow.
Trial with_gamma() {
  cv::Mat_<float> tables(3, 256);
  for (int c = 0; c < 3; ++c)
    for (int v = 0; v < 256; ++v) tables(c, v) = imagenet::normalized(std::pow(v, gamma_exponent), c);
  return resize_then(Variant::gamma, [=](const cv::Mat& bytes, int channel, const cv::Mat& plane) {
    cv::LUT(bytes, tables.row(channel), plane);
  });
}

/// What OpenCV costs for an operation that no table can stand for, such as one of all three channels.
Trial with_pow() {
  return resize_then(Variant::gamma, [](const cv::Mat& bytes, int channel, const cv::Mat& plane) {
    thread_local cv::Mat floats;
    bytes.convertTo(floats, CV_32F);
    cv::pow(floats, gamma_exponent, floats);
    normalize_plane(floats, channel, plane);
  });
}

const Case cases[] = {{"crops/cpu/opencv", [] { return resize_then(Variant::plain, normalize_plane); }},
                      {"crops_gamma/cpu/opencv", with_gamma},
                      {"crops_gamma/cpu/opencv_pow", with_pow}};

}  // namespace
}  // namespace bench::crops
