#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "common/image.hpp"

// OpenCV's part of the example: it finds the features, gives a second opinion on the matches, and draws them.
namespace examples::match {

/// The strongest are kept: the emulator and OpenCV compare every pair, too.
constexpr int max_features = 5000;

/// SIFT needs 240 bytes for each pixel, so a larger picture is scaled down to this.
constexpr int max_side = 2000;

enum class Detector { sift, orb };

struct Features {
  std::vector<cv::KeyPoint> points;
  cv::Mat descriptors;  ///< A row for each point: 128 floats from SIFT, 32 bytes from ORB.
};

cv::Mat read_grey(const std::string& path);

/// The picture turned by 30 degrees and shrunk by a fifth.
cv::Mat turned_copy(const cv::Mat& picture);

Features detect(const cv::Mat& picture, Detector detector);

/// For each query, the two nearest candidates by cv::BFMatcher, or as many as there are.
std::vector<std::vector<cv::DMatch>> opencv_matches(const Features& queries, const Features& candidates);

/// The pictures side by side, with a line for each pair.
Image draw(const cv::Mat& first, const Features& queries, const cv::Mat& second, const Features& candidates,
           const std::vector<cv::DMatch>& pairs);

}  // namespace examples::match
