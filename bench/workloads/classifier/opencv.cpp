#include <opencv2/imgproc.hpp>

#include "workloads/classifier/workload.hpp"
#include "workloads/opencv_planes.hpp"

// Whole photos go to the cores. Cutting before the resize would move the pixels by a fraction.

namespace bench::classifier {
namespace {

void prepare(const cv::Range& range) {
  thread_local cv::Mat small, channels[3];
  for (int i = range.start; i < range.end; ++i) {
    const Photo& photo = photos(Device::cpu)[i];
    const cv::Mat whole(photo.height, photo.width, CV_8UC3, pixels(Device::cpu).data() + photo.offset);
    cv::resize(whole, small, {resized(photo, photo.width), resized(photo, photo.height)}, 0, 0,
               cv::INTER_AREA);
    cv::split(small({cut(photo, photo.width), cut(photo, photo.height), side, side}), channels);
    for (int c = 0; c < 3; ++c)
      normalize_plane(channels[c], c,
                      {side, side, CV_32F, tensor(Device::cpu).data() + (3 * i + c) * side * side});
  }
}

const Case on_cpu{"imagenet/cpu/opencv", [] {
                    pixels(Device::cpu);
                    return trial_of(Device::cpu, [] {
                      cv::parallel_for_({0, static_cast<int>(photos(Device::cpu).size())}, prepare);
                    });
                  }};

}  // namespace
}  // namespace bench::classifier
