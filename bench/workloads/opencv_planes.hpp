#pragma once

#include <opencv2/core.hpp>

#include "workloads/imagenet.hpp"

namespace bench {

/// Normalises one RGB channel of bytes into `plane`, whose memory is the workload's output.
inline void normalize_plane(const cv::Mat& bytes, int channel, const cv::Mat& plane) {
  const double scale = 1.0 / imagenet::stddev[channel];
  bytes.convertTo(plane, CV_32F, scale, -imagenet::mean[channel] * scale);
}

}  // namespace bench
