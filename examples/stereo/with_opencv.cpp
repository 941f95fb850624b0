// OpenCV's disparities of a pair, in the files that isogrid-stereo would write, for score.py to compare.

#include <opencv2/calib3d.hpp>
#include <span>
#include <stdexcept>
#include <string>

#include "common/files.hpp"
#include "common/image.hpp"
#include "common/program.hpp"

namespace examples::stereo {
namespace {

cv::Mat read_grey(const char* path) {
  const Image image = read_image(path, 1);
  return cv::Mat(image.bytes, true).reshape(1, image.height);
}

/// With our uniqueness test, and otherwise OpenCV's defaults. No match comes out as -1, as ours does.
std::string disparities(cv::StereoMatcher& matcher, const cv::Mat& left, const cv::Mat& right) {
  cv::Mat result;
  matcher.compute(left, right, result);
  result.convertTo(result, CV_32F, 1.0 / 16);  // from sixteenths
  return encode_npy({result.ptr<float>(), result.total()}, {result.rows, result.cols});
}

void run(std::span<char*> arguments) {
  if (arguments.size() != 4) throw std::runtime_error("give LEFT RIGHT FOLDER");
  const cv::Mat left = read_grey(arguments[1]), right = read_grey(arguments[2]);
  const auto blocks = cv::StereoBM::create(128, 9);
  blocks->setUniquenessRatio(10);
  // The penalties are those that OpenCV's documentation recommends for blocks of 3 x 3.
  const auto paths = cv::StereoSGBM::create(0, 128, 3, 8 * 9, 32 * 9);
  paths->setUniquenessRatio(10);
  paths->setMode(cv::StereoSGBM::MODE_HH4);
  write_files(arguments[3], {{"block_matching.npy", disparities(*blocks, left, right)},
                             {"semi_global.npy", disparities(*paths, left, right)}});
}

}  // namespace
}  // namespace examples::stereo

int main(int argc, char** argv) {
  return examples::exit_status_of("isogrid-stereo-opencv",
                                  [&] { examples::stereo::run({argv, argv + argc}); });
}
