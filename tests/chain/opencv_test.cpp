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

/// A picture of noise, as both libraries see it.
class OpenCvAgrees : public ::testing::Test {
 public:
  static constexpr int rows = 48, cols = 66;
  std::vector<Float3> pixels = noise<Float3>(rows * cols);
  View<const Float3, 2> view{pixels.data(), {rows, cols}};
  cv::Mat input{rows, cols, CV_32FC3, pixels.data()}, output;

  /// Whether the chain gives what OpenCV left in `output`.
  template <class Chain>
  ::testing::AssertionResult matches(const Chain& chain, double tolerance) const {
    cv::Mat floats;
    output.convertTo(floats, CV_32F);
    Picture expected{floats.rows, floats.cols, floats.channels()};
    std::copy_n(floats.ptr<float>(), expected.values.size(), expected.values.begin());
    return near({by_definition(chain), static_cast<int>(chain.shape().rows()),
                 static_cast<int>(chain.shape().cols())},
                expected, tolerance);
  }
};

TEST_F(OpenCvAgrees, OnTheOtherWaysToResize) {
  for (const Size size : {Size{22, 16}, Size{25, 19}, Size{149, 101}}) {
    const auto resize_by = [&](int method) {
      cv::resize(input, output, cv::Size(size.width, size.height), 0, 0, method);
    };
    resize_by(cv::INTER_NEAREST);
    EXPECT_TRUE(matches(read(view) | resize(size, nearest_floor), 0));
    resize_by(cv::INTER_CUBIC);
    EXPECT_TRUE(matches(read(view) | resize(size, cubic), 0.01));
    resize_by(cv::INTER_AREA);
    EXPECT_TRUE(matches(read(view) | resize(size, area), 0.01));
  }
}

TEST_F(OpenCvAgrees, OnBordersAndWarps) {
  // OpenCV rounds positions to 1/32 of a pixel, so these matrices give no others.
  Affine affine{{{0.75f, 0.5f, -9.125f}, {-0.25f, 1.5f, 3.5f}}};
  Perspective perspective{{{1.5f, 1, -18.25f}, {-0.5f, 3, 7}, {0, 0, 2}}};
  const int flags = cv::INTER_LINEAR | cv::WARP_INVERSE_MAP;
  for (const auto& [ours, theirs] : {std::pair{Border::replicate, cv::BORDER_REPLICATE},
                                     {Border::reflect, cv::BORDER_REFLECT},
                                     {Border::reflect_101, cv::BORDER_REFLECT_101},
                                     {Border::wrap, cv::BORDER_WRAP}}) {
    cv::copyMakeBorder(input, output, 3, 100, 150, 1, theirs);
    EXPECT_TRUE(matches(read(view) | pad({.left = 150, .top = 3, .right = 1, .bottom = 100}, ours), 0));
    cv::warpAffine(input, output, cv::Mat(2, 3, CV_32F, affine.m), {90, 70}, flags, theirs);
    EXPECT_TRUE(matches(read(view) | warp(affine, {90, 70}, ours), 1e-3));
  }
  cv::warpPerspective(input, output, cv::Mat(3, 3, CV_32F, perspective.m), {90, 70}, flags,
                      cv::BORDER_CONSTANT, {1, 2, 3});
  EXPECT_TRUE(matches(read(view) | warp(perspective, {90, 70}, Float3{1, 2, 3}), 1e-3));
  cv::rotate(input, output, cv::ROTATE_90_CLOCKWISE);
  EXPECT_TRUE(matches(read(view) | quarter_turns(1), 0));
}

TEST_F(OpenCvAgrees, OnLinearFilters) {
  cv::GaussianBlur(input, output, {5, 5}, 0);
  EXPECT_TRUE(matches(read(view) | gaussian<5>(), 1e-3));
  cv::GaussianBlur(input, output, {9, 9}, 0);
  EXPECT_TRUE(matches(read(view) | gaussian<9>(), 1e-3));
  cv::GaussianBlur(input, output, {11, 11}, 0, 0, cv::BORDER_REFLECT);
  EXPECT_TRUE(matches(read(view) | gaussian<11>(0, Border::reflect), 1e-3));
  cv::GaussianBlur(input, output, {5, 5}, 1.7, 0, cv::BORDER_CONSTANT);
  EXPECT_TRUE(matches(read(view) | gaussian<5>(1.7f, 0), 1e-3));
  cv::blur(input, output, {5, 5});
  EXPECT_TRUE(matches(read(view) | box_blur<5>(), 1e-3));

  float weights[3][3] = {{0.1f, -0.4f, 0}, {0.7f, 1, 0.2f}, {0, 0.3f, -0.9f}};
  cv::filter2D(input, output, -1, cv::Mat(3, 3, CV_32F, weights));
  EXPECT_TRUE(matches(read(view) | convolve(weights), 1e-3));

  cv::Sobel(input, output, -1, 1, 0);
  EXPECT_TRUE(matches(read(view) | sobel_x(), 1e-3));
  const cv::Mat along_x = output.clone();
  cv::Sobel(input, output, -1, 0, 1);
  EXPECT_TRUE(matches(read(view) | sobel_y(), 1e-3));
  cv::magnitude(along_x, output.clone(), output);
  EXPECT_TRUE(matches(read(view) | sobel_magnitude(), 1e-3));
}

TEST_F(OpenCvAgrees, OnRankFilters) {
  cv::erode(input, output, cv::Mat::ones(5, 5, CV_8U));
  EXPECT_TRUE(matches(read(view) | erode<5>(), 0));
  cv::dilate(input, output, cv::Mat::ones(3, 3, CV_8U));
  EXPECT_TRUE(matches(read(view) | dilate<3>(), 0));
  cv::medianBlur(input, output, 3);
  EXPECT_TRUE(matches(read(view) | median3x3(), 0));
}

TEST_F(OpenCvAgrees, OnGreyAndOnYuv) {
  cv::cvtColor(input, output, cv::COLOR_RGB2GRAY);
  EXPECT_TRUE(matches(read(view) | grey, 1e-3));

  // OpenCV raises luma under 16 to 16, and rounds its result to bytes.
  std::vector<std::uint8_t> bytes = noise<std::uint8_t>(2 * rows * cols);
  for (std::uint8_t& byte : bytes) byte = std::max<std::uint8_t>(byte, 16);
  const cv::Mat planes(rows * 3 / 2, cols, CV_8U, bytes.data());
  const View<const std::uint8_t, 2> luma{bytes.data(), {rows, cols}};
  const std::uint8_t* const chroma = bytes.data() + rows * cols;
  const Extents half{rows / 2, cols / 2};
  cv::cvtColor(planes, output, cv::COLOR_YUV2RGB_NV12);
  EXPECT_TRUE(matches(read(Nv12{luma, {chroma, half}}), 1));
  cv::cvtColor(planes, output, cv::COLOR_YUV2RGB_NV21);
  EXPECT_TRUE(matches(read(Nv21{luma, {chroma, half}}), 1));
  cv::cvtColor(planes, output, cv::COLOR_YUV2RGB_I420);
  EXPECT_TRUE(matches(read(I420{luma, {chroma, half}, {chroma + half.count(), half}}), 1));
  cv::cvtColor(cv::Mat(rows, cols, CV_8UC2, bytes.data()), output, cv::COLOR_YUV2RGB_YUYV);
  EXPECT_TRUE(matches(read(Yuyv{{bytes.data(), {rows, cols}}}), 1));
}

}  // namespace
}  // namespace isogrid::test
