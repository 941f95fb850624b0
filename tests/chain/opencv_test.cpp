// Holds each "Within" figure of docs/chains.md, on noise and on a photograph, over a sweep of sizes.
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "chain/nv12_frame.hpp"
#include "common/image.hpp"

namespace isogrid::test {
namespace {

enum class Content { noise, photograph };

/// RGB floats from 0 to 255.
cv::Mat picture_of(Content content, Size size) {
  cv::Mat picture(size.height, size.width, CV_32FC3);
  if (content == Content::noise) {
    std::ranges::copy(noise<Float3>(Index{size.width} * size.height), picture.ptr<Float3>());
  } else {
    static examples::Image photograph = examples::read_image(DEFAULT_IMAGE);
    cv::Mat bytes(photograph.height, photograph.width, CV_8UC3, photograph.bytes.data());
    cv::resize(bytes, bytes, picture.size(), 0, 0, cv::INTER_LANCZOS4);
    bytes.convertTo(picture, CV_32F);
  }
  return picture;
}

View<const Float3, 2> view_of(const cv::Mat& picture) {
  return {picture.ptr<Float3>(), {picture.rows, picture.cols}};
}

/// The largest difference between a chain's values and OpenCV's.
template <class Chain>
double distance(const Chain& chain, const cv::Mat& theirs) {
  cv::Mat ours(theirs.size(), CV_32FC3);
  transform(Cpu{}, chain, write(View<Float3, 2>{ours.ptr<Float3>(), {ours.rows, ours.cols}}));
  return cv::checkRange(ours) ? cv::norm(ours, theirs, cv::NORM_INF) : INFINITY;
}

cv::Mat resized(const cv::Mat& picture, Size size, int method) {
  cv::Mat result;
  cv::resize(picture, result, cv::Size(size.width, size.height), 0, 0, method);
  return result;
}

void expect_resizes_agree(const cv::Mat& picture, Size size) {
  SCOPED_TRACE(::testing::Message() << picture.size() << " to " << size.width << " x " << size.height);
  const auto image = read(view_of(picture));
  // OpenCV holds positions in floats.
  const double tolerance = 0.001 + 0.00003 * std::max(picture.rows, picture.cols);
  EXPECT_LE(distance(image | resize(size), resized(picture, size, cv::INTER_LINEAR)), tolerance);
  EXPECT_LE(distance(image | resize(size, cubic), resized(picture, size, cv::INTER_CUBIC)), tolerance);
  EXPECT_EQ(distance(image | resize(size, nearest_floor), resized(picture, size, cv::INTER_NEAREST)), 0);
  if ((size.width < picture.cols) == (size.height < picture.rows)) {
    // OpenCV leaves out an input pixel of which under a thousandth is covered.
    EXPECT_LE(distance(image | resize(size, area), resized(picture, size, cv::INTER_AREA)), 0.5);
  }

  const Rect fit = LetterboxMap{{picture.cols, picture.rows}, size}.picture();
  cv::Mat boxed(size.height, size.width, CV_32FC3, cv::Scalar::all(114));
  resized(picture, {fit.width, fit.height}, cv::INTER_LINEAR)
      .copyTo(boxed(cv::Rect(fit.x, fit.y, fit.width, fit.height)));
  EXPECT_LE(distance(image | letterbox(size, 114), boxed), tolerance);
}

TEST(OpenCv, AgreesOnResizesToTheSizesOfCommonNetworks) {
  for (const Content content : {Content::noise, Content::photograph})
    for (const Size from :
         {Size{66, 48}, Size{500, 375}, Size{1214, 902}, Size{1920, 1080}, Size{3840, 2160}}) {
      const cv::Mat picture = picture_of(content, from);
      for (const int side : {7, 224, 299, 320, 416, 512, 608, 640})
        expect_resizes_agree(picture, {side, side});
      for (const Size to : {Size{1333, 800}, Size{1280, 720}, Size{7, 601}})
        expect_resizes_agree(picture, to);
    }
}

/// The pixel that each column of a resized row has taken, in both libraries.
template <class Method>
std::pair<std::vector<int>, cv::Mat> columns_taken(int from, int to, Method ours, int theirs) {
  std::vector<int> columns(from);
  std::iota(columns.begin(), columns.end(), 0);
  return {by_definition(read(View<const int, 1>{columns.data(), {from}}) | resize({to, 1}, ours)),
          resized(cv::Mat(1, from, CV_32S, columns.data()), {to, 1}, theirs)};
}

TEST(OpenCv, TakesTheSameNearestPixels) {
  std::vector<int> sides{224, 299, 320, 375, 416, 480, 500, 512, 608, 640, 720, 1080, 1280, 1333, 1920, 3840};
  for (int side = 1; side <= 100; ++side) sides.push_back(side);
  for (const int from : sides)
    for (const int to : sides) {
      const auto [floored, their_floored] = columns_taken(from, to, nearest_floor, cv::INTER_NEAREST);
      ASSERT_EQ(floored, std::vector<int>(their_floored)) << from << " to " << to;
      const auto [centered, their_centered] = columns_taken(from, to, nearest, cv::INTER_NEAREST_EXACT);
      for (int i = 0; i < to; ++i) {
        const double center = (i + 0.5) * from / to;
        const bool near_an_edge = std::abs(center - std::round(center)) <= (to + 4) * 0x1p-17;
        ASSERT_LE(std::abs(centered[i] - their_centered.at<int>(i)), near_an_edge ? 1 : 0)
            << from << " to " << to;
      }
    }
}

/// A picture, as both libraries see it.
class OpenCvAgrees : public ::testing::TestWithParam<std::pair<Content, Size>> {
 public:
  cv::Mat input = picture_of(GetParam().first, GetParam().second), output;
  const int rows = input.rows, cols = input.cols;
  View<const Float3, 2> view = view_of(input);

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

INSTANTIATE_TEST_SUITE_P(, OpenCvAgrees,
                         ::testing::Values(std::pair{Content::noise, Size{66, 48}},
                                           std::pair{Content::noise, Size{1920, 34}},
                                           std::pair{Content::photograph, Size{224, 224}},
                                           std::pair{Content::photograph, Size{640, 416}}));

TEST_P(OpenCvAgrees, OnBordersAndWarps) {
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
    cv::warpAffine(input, output, cv::Mat(2, 3, CV_32F, affine.m), {cols, rows}, flags, theirs);
    EXPECT_TRUE(matches(read(view) | warp(affine, {cols, rows}, ours), 1e-3));
  }
  cv::warpPerspective(input, output, cv::Mat(3, 3, CV_32F, perspective.m), {cols, rows}, flags,
                      cv::BORDER_CONSTANT, {1, 2, 3});
  EXPECT_TRUE(matches(read(view) | warp(perspective, {cols, rows}, Float3{1, 2, 3}), 1e-3));

  std::vector<Vec<float, 2>> positions = noise<Vec<float, 2>>(20 * 30);
  for (Vec<float, 2>& position : positions)
    position = Vec{ig::rint(position[0] * 12), ig::rint(position[1] * 12)} / 32 - 9;
  cv::remap(input, output, cv::Mat(20, 30, CV_32FC2, positions.data()), {}, cv::INTER_LINEAR,
            cv::BORDER_REFLECT);
  EXPECT_TRUE(matches(read(view) | remap({positions.data(), {20, 30}}, Border::reflect), 1e-3));
}

TEST_P(OpenCvAgrees, OnTurns) {
  cv::rotate(input, output, cv::ROTATE_90_CLOCKWISE);
  EXPECT_TRUE(matches(read(view) | quarter_turns(1), 0));
  output = input(cv::Rect(3, 5, 20, 11));
  EXPECT_TRUE(matches(read(view) | crop({.x = 3, .y = 5, .width = 20, .height = 11}), 0));
  cv::transpose(input, output);
  EXPECT_TRUE(matches(read(view) | transpose, 0));
  cv::flip(input, output, 1);
  EXPECT_TRUE(matches(read(view) | flip_left_right, 0));
  cv::flip(input, output, 0);
  EXPECT_TRUE(matches(read(view) | flip_up_down, 0));
}

TEST_P(OpenCvAgrees, OnArithmeticAndLimits) {
  const Float3 k{0.5f, 90, -3};
  const cv::Scalar theirs{0.5, 90, -3};
  cv::add(input, theirs, output);
  EXPECT_TRUE(matches(read(view) | add(k), 0));
  cv::subtract(input, theirs, output);
  EXPECT_TRUE(matches(read(view) | subtract(k), 0));
  cv::divide(output, theirs, output);
  EXPECT_TRUE(matches(read(view) | normalize(k, k), 1e-3));
  cv::multiply(input, theirs, output);
  EXPECT_TRUE(matches(read(view) | multiply(k), 0));
  cv::divide(input, theirs, output);
  EXPECT_TRUE(matches(read(view) | divide(k), 0));

  cv::compare(input, 99, output, cv::CMP_LT);
  EXPECT_TRUE(matches(read(view) | compare(less, 99), 0));
  cv::threshold(input, output, 99, 255, cv::THRESH_BINARY);
  EXPECT_TRUE(matches(read(view) | threshold(99), 0));
  cv::threshold(input, output, 99, 0, cv::THRESH_TOZERO);
  EXPECT_TRUE(matches(read(view) | threshold(99) | select(view, 0), 0));
  output = cv::min(cv::max(input, 20), 200);
  EXPECT_TRUE(matches(read(view) | ig::clamp(20, 200), 0));
  cv::absdiff(input, cv::Scalar::all(99), output);
  EXPECT_TRUE(matches(read(view) | subtract(99) | absolute, 0));
  input.convertTo(output, CV_8S);
  EXPECT_TRUE(matches(read(view) | cast<std::int8_t>, 0));
  input.convertTo(output, CV_8S, 2, -128);
  EXPECT_TRUE(matches(read(view) | quantize<std::int8_t>(0.5f, -128), 1));
}

TEST_P(OpenCvAgrees, OnChannelsAndTables) {
  cv::cvtColor(input, output, cv::COLOR_RGB2BGR);
  EXPECT_TRUE(matches(read(view) | swap_rb, 0));
  EXPECT_TRUE(matches(read(view) | reorder<2, 1, 0>, 0));
  cv::cvtColor(input, output, cv::COLOR_RGB2RGBA);
  EXPECT_TRUE(matches(read(view) | add_alpha(1), 0));
  cv::cvtColor(output, output, cv::COLOR_RGBA2RGB);
  EXPECT_TRUE(matches(read(view) | add_alpha(1) | drop_alpha, 0));

  cv::Mat planes[3];
  cv::split(input, planes);
  cv::merge(std::vector{planes[1], planes[0]}, output);
  const auto plane = [&](int c) { return View<const float, 2>{planes[c].ptr<float>(), {rows, cols}}; };
  EXPECT_TRUE(matches(read_planes(plane(1), plane(0)), 0));

  float with_offset[2][4] = {{0.3f, -1, 0.5f, 7}, {0, 0.9f, 0.2f, -20}};
  cv::transform(input, output, cv::Mat(2, 4, CV_32F, with_offset));
  EXPECT_TRUE(matches(read(view) | color_matrix<2, 3>({{0.3f, -1, 0.5f}, {0, 0.9f, 0.2f}}, {7, -20}), 1e-3));

  const std::vector<float> table = noise<float>(256);
  input.convertTo(output, CV_8U);
  cv::LUT(output.clone(), table, output);
  EXPECT_TRUE(matches(read(view) | cast<std::uint8_t> | lookup(table), 0));
}

TEST_P(OpenCvAgrees, OnLinearFilters) {
  cv::GaussianBlur(input, output, {5, 5}, 0);
  EXPECT_TRUE(matches(read(view) | gaussian<5>(), 1e-3));
  cv::GaussianBlur(input, output, {9, 9}, 0);
  EXPECT_TRUE(matches(read(view) | gaussian<9>(), 1e-3));
  cv::GaussianBlur(input, output, {11, 11}, 0, 0, cv::BORDER_REFLECT);
  EXPECT_TRUE(matches(read(view) | gaussian<11>(0, Border::reflect), 1e-3));
  cv::GaussianBlur(input, output, {5, 5}, 1.7, 0, cv::BORDER_CONSTANT);
  EXPECT_TRUE(matches(read(view) | gaussian<5>(1.7f, 0), 1e-3));
  cv::GaussianBlur(input, output, {31, 31}, 4);
  EXPECT_LE(distance(read(view) | gaussian<31>(4), output), 1e-3);
  cv::blur(input, output, {5, 5});
  EXPECT_TRUE(matches(read(view) | box_blur<5>(), 1e-3));

  float weights[3][3] = {{0.1f, -0.4f, 0}, {0.7f, 1, 0.2f}, {0, 0.3f, -0.9f}};
  cv::filter2D(input, output, -1, cv::Mat(3, 3, CV_32F, weights));
  EXPECT_TRUE(matches(read(view) | convolve(weights), 1e-3));

  cv::sepFilter2D(input, output, -1, cv::Mat(1, 3, CV_32F, weights[0]), cv::Mat(1, 3, CV_32F, weights[1]));
  EXPECT_TRUE(matches(read(view) | separable(weights[0], weights[1]), 1e-3));

  cv::Sobel(input, output, -1, 1, 0);
  EXPECT_TRUE(matches(read(view) | sobel_x(), 1e-3));
  const cv::Mat along_x = output.clone();
  cv::Sobel(input, output, -1, 0, 1);
  EXPECT_TRUE(matches(read(view) | sobel_y(), 1e-3));
  cv::magnitude(along_x, output.clone(), output);
  EXPECT_TRUE(matches(read(view) | sobel_magnitude(), 1e-3));
}

TEST_P(OpenCvAgrees, OnRankFilters) {
  cv::erode(input, output, cv::Mat::ones(5, 5, CV_8U));
  EXPECT_TRUE(matches(read(view) | erode<5>(), 0));
  cv::dilate(input, output, cv::Mat::ones(3, 3, CV_8U));
  EXPECT_TRUE(matches(read(view) | dilate<3>(), 0));
  cv::medianBlur(input, output, 3);
  EXPECT_TRUE(matches(read(view) | median3x3(), 0));
}

TEST_P(OpenCvAgrees, OnGreyAndOnYuv) {
  cv::cvtColor(input, output, cv::COLOR_RGB2GRAY);
  EXPECT_TRUE(matches(read(view) | gray, 1e-3));

  // OpenCV raises luma under 16 to 16, and rounds its result to bytes.
  std::vector<std::uint8_t> bytes;
  input.reshape(1, 1).convertTo(bytes, CV_8U);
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

/// OpenCV takes its chroma from the first pixel of four, so here all four are equal.
TEST_P(OpenCvAgrees, OnEncodingYuv) {
  cv::Mat rgb;
  cv::resize(input, output, {}, 2, 2, cv::INTER_NEAREST);
  output.convertTo(rgb, CV_8U);
  cv::cvtColor(rgb, output, cv::COLOR_RGB2YUV_I420);
  const int samples = rows * cols;
  std::vector<std::uint8_t> expected{output.data, output.data + 4 * samples};
  for (int i = 0; i < samples; ++i)
    expected.insert(expected.end(), {output.data[4 * samples + i], output.data[5 * samples + i]});

  Nv12Frame frame{Cpu{}, {2 * rows, 2 * cols}};
  transform(Cpu{}, read(View<const Bgr, 2>{rgb.data, {2 * rows, 2 * cols}}), frame.sink());
  EXPECT_TRUE(near({frame.take(), 1, 6 * samples}, {expected, 1, 6 * samples}, 1));
}

}  // namespace
}  // namespace isogrid::test
