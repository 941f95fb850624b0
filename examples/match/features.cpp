#include "match/features.hpp"

#include <algorithm>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

namespace examples::match {

cv::Mat read_grey(const std::string& path) {
  Image image = read_image(path, 1);
  const double scale = std::min(1.0, static_cast<double>(max_side) / std::max(image.width, image.height));
  const cv::Size size{std::max(1, cvRound(image.width * scale)), std::max(1, cvRound(image.height * scale))};
  cv::Mat picture;
  cv::resize(cv::Mat(image.height, image.width, CV_8U, image.bytes.data()), picture, size, 0, 0,
             cv::INTER_AREA);
  return picture;
}

cv::Mat turned_copy(const cv::Mat& picture) {
  const cv::Point2f centre = cv::Point2f(picture.size()) / 2;
  cv::Mat turned;
  cv::warpAffine(picture, turned, cv::getRotationMatrix2D(centre, 30, 0.8), picture.size());
  return turned;
}

Features detect(const cv::Mat& picture, Detector detector) {
  // Below this, a level of ORB's pyramid has no pixels, which OpenCV takes for an error.
  constexpr int least_side = 8;
  cv::Ptr<cv::Feature2D> finder = cv::SIFT::create(max_features);
  if (detector == Detector::orb) finder = cv::ORB::create(max_features);

  Features features;
  if (std::min(picture.rows, picture.cols) >= least_side)
    finder->detectAndCompute(picture, cv::noArray(), features.points, features.descriptors);
  if (features.points.empty())
    features.descriptors.create(0, finder->descriptorSize(), finder->descriptorType());
  return features;
}

std::vector<std::vector<cv::DMatch>> opencv_matches(const Features& queries, const Features& candidates) {
  std::vector<std::vector<cv::DMatch>> matches;
  const int norm = queries.descriptors.type() == CV_32F ? cv::NORM_L2 : cv::NORM_HAMMING;
  if (!candidates.points.empty())
    cv::BFMatcher(norm).knnMatch(queries.descriptors, candidates.descriptors, matches, 2);
  matches.resize(queries.points.size());
  return matches;
}

Image draw(const cv::Mat& first, const Features& queries, const cv::Mat& second, const Features& candidates,
           const std::vector<cv::DMatch>& pairs) {
  cv::Mat drawn;
  cv::drawMatches(first, queries.points, second, candidates.points, pairs, drawn, cv::Scalar::all(-1),
                  cv::Scalar::all(-1), {}, cv::DrawMatchesFlags::NOT_DRAW_SINGLE_POINTS);
  Image image{drawn.cols, drawn.rows, 3};
  std::copy(drawn.datastart, drawn.dataend, image.bytes.begin());
  return image;
}

}  // namespace examples::match
