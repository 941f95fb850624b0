#include <opencv2/imgproc.hpp>

#include "workloads/augment/workload.hpp"
#include "workloads/opencv_planes.hpp"

// Whole photos go to the cores, and stay bytes. The flip is part of the rotation's matrix, and the saturation
// is one matrix too.
namespace bench::augment {
namespace {

cv::Rect rect_of(const isogrid::Rect& box) { return {box.x, box.y, box.width, box.height}; }

void jitter_colors(cv::Mat& image, cv::Mat& spare, const isogrid::ColorJitter& jitter) {
  const cv::Matx13f gray{0.2989f, 0.587f, 0.114f};
  image.convertTo(image, CV_8U, jitter.brightness);
  const double mean = cv::mean(image).dot({gray(0), gray(1), gray(2)});
  image.convertTo(image, CV_8U, jitter.contrast, mean * (1 - jitter.contrast));
  cv::transform(
      image, spare,
      cv::Matx33f::eye() * jitter.saturation + cv::Matx31f::ones() * gray * (1 - jitter.saturation));
  cv::cvtColor(spare, image, cv::COLOR_RGB2HSV);
  // A hue of bytes goes round in 180 steps. Adding with saturation and a wrap would take three passes.
  const int steps = cvRound(jitter.hue * 180) + 180;
  cv::Vec3b table[256];
  for (int level = 0; level < 256; ++level) table[level] = cv::Vec3i{(level + steps) % 180, level, level};
  cv::LUT(image, cv::Mat{1, 256, CV_8UC3, table}, image);
  cv::cvtColor(image, spare, cv::COLOR_HSV2RGB);
  cv::swap(image, spare);
}

void augment(const cv::Range& range) {
  thread_local cv::Mat image, spare, channels[3];
  for (int i = range.start; i < range.end; ++i) {
    const Sample& sample = samples(Device::cpu)[i];
    const cv::Mat whole(sample.photo.height, sample.photo.width, CV_8UC3,
                        pixels(Device::cpu).data() + sample.photo.offset);
    cv::resize(whole(rect_of(sample.crop)), spare, {side, side});
    cv::Matx23f back{&sample.rotation.m[0][0]};
    for (int col = 0; sample.flips && col < 3; ++col)
      back(0, col) = (col == 2 ? side - 1.0f : 0) - back(0, col);
    cv::warpAffine(spare, image, back, {side, side}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    jitter_colors(image, spare, sample.jitter);
    cv::GaussianBlur(image, spare, {blur_side, blur_side}, sample.sigma);
    spare(rect_of(sample.erased)) = 0;
    cv::split(spare, channels);
    for (int c = 0; c < 3; ++c)
      normalize_plane(channels[c], c,
                      {side, side, CV_32F, tensor(Device::cpu).data() + (3 * i + c) * side * side});
  }
}

const Case on_cpu{"augment/cpu/opencv", [] {
                    pixels(Device::cpu);
                    return trial_of(Device::cpu, [] {
                      cv::parallel_for_({0, static_cast<int>(samples(Device::cpu).size())}, augment);
                    });
                  }};

}  // namespace
}  // namespace bench::augment
