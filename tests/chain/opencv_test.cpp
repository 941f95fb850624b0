#include <opencv2/imgproc.hpp>

#include "chain/fixtures.hpp"

namespace isogrid::test {
namespace {

/// OpenCV holds positions in floats, so on noise it is itself off by up to 255 * width * 2^-24.
TEST(OpenCv, ItsFloatResizeAgrees) {
  const auto pixels = noise<Bgr>(270 * 480);
  cv::Mat floats;
  cv::Mat(270, 480, CV_8UC3, const_cast<Bgr*>(pixels.data())).convertTo(floats, CV_32F);
  for (const Rect box : {Rect{0, 0, 480, 270}, Rect{40, 8, 90, 60}, Rect{479, 3, 1, 200}})
    for (const Size size : {Size{224, 224}, Size{240, 135}, Size{7, 601}}) {
      std::vector<Float3> expected(size.width * size.height);
      cv::resize(floats(cv::Rect(box.x, box.y, box.width, box.height)),
                 cv::Mat(size.height, size.width, CV_32FC3, expected.data()),
                 cv::Size(size.width, size.height));
      const auto actual =
          run(Cpu{}, read(View<const Bgr, 2>{pixels.data(), {270, 480}}) | crop(box) | resize(size));
      EXPECT_TRUE(near({actual, size.height, size.width}, {expected, size.height, size.width}, 0.01));
    }
}

}  // namespace
}  // namespace isogrid::test
