// What each step means, by small worked examples and plain formulas. same_bits_test.cpp holds the executors
// to it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "chain/scene.hpp"

namespace isogrid::test {
namespace {

using Floats = std::vector<float>;

auto image(const Floats& values, Index rows) {
  return read(View<const float, 2>{values.data(), {rows, std::ssize(values) / rows}});
}

TEST(PointOperations, Arithmetic) {
  constexpr Bgr pixel{10, 200, 255};
  EXPECT_EQ(add(100)(pixel), (Vec{110, 300, 355}));
  EXPECT_EQ(subtract(Float3{0.5f, 0, 300})(pixel), (Float3{9.5f, 200, -45}));
  EXPECT_EQ(multiply(0.5)(pixel), (Float3{5, 100, 127.5f}));
  EXPECT_EQ(divide(4)(pixel), (Float3{2.5f, 50, 63.75f}));
  EXPECT_EQ(subtract(7)(5u), -2);
  EXPECT_EQ(absolute(Vec<std::int8_t, 3>{-128, -3, 4}), (Vec<std::int8_t, 3>{127, 3, 4}));
  EXPECT_EQ(absolute(-0.5f), 0.5f);
  EXPECT_EQ(quantize<std::int8_t>(4, -1)(Float3{10, 14, 900}), (Vec<std::int8_t, 3>{1, 3, 127}));
}

TEST(PointOperations, Limits) {
  constexpr Bgr pixel{10, 200, 255};
  EXPECT_EQ(threshold(200)(pixel), (Bgr{0, 0, 255}));
  EXPECT_EQ(threshold(9.5f, 1.0f, -1)(pixel[0]), 1.0f);
  EXPECT_EQ(compare(less, Vec{11, 200, 999})(pixel), (Bgr{255, 0, 255}));
  EXPECT_EQ(ig::clamp(20, 999)(pixel), (Bgr{20, 200, 255}));
  EXPECT_EQ(ig::clamp(0, 2.5)(2.3f), 2.3f);
  EXPECT_EQ(ig::clamp(20, Vec{99, 99, 250})(pixel), (Bgr{20, 99, 250}));
  EXPECT_EQ(threshold(0.5f, 1, 0.25f)(0.0f), 0.25f);
  EXPECT_EQ(threshold(-1)(5u), 255);
}

TEST(PointOperations, ChannelsAndColour) {
  constexpr Bgr pixel{10, 200, 255};
  EXPECT_EQ((reorder<2, 2, 0>(pixel)), (Bgr{255, 255, 10}));
  EXPECT_EQ(reorder<1>(pixel), 200);
  EXPECT_EQ(add_alpha(300)(pixel), (Vec<std::uint8_t, 4>{10, 200, 255, 255}));
  EXPECT_EQ(drop_alpha(add_alpha(1)(pixel)), pixel);
  EXPECT_EQ(gray(pixel), 149);
  EXPECT_EQ(gray(Float3{0.4f, 0.4f, 0.4f}), 0.4f);
  EXPECT_EQ((color_matrix<2, 3>({{1, 0, 2}, {0, -1, 0}}, {0.5f, 0})(pixel)), (Vec{520.5f, -200.0f}));
}

TEST(Lookup, ClampsItsIndexAndCanGiveWholePixels) {
  const std::vector<int> indexes{1, -4, 2, 99};
  const auto chain = read(View<const int, 1>{indexes.data(), {4}});
  EXPECT_EQ(by_definition(chain | lookup(Floats{5, 6, 7})), (Floats{6, 5, 7, 7}));
  EXPECT_EQ(by_definition(chain | lookup(std::array{Bgr{1, 2, 3}, Bgr{4, 5, 6}}))[0], (Bgr{4, 5, 6}));
}

TEST(Zip, SpreadsItsValuesOverAnOperation) {
  const Floats a{1, 5}, b{3, 2};
  EXPECT_EQ(by_definition(zip(image(a, 1), image(b, 1) | add(1)) | plus), (Floats{5, 8}));
  EXPECT_EQ(by_definition(zip(image(a, 1), image(b, 1)) | ig::max), (Floats{3, 5}));
  EXPECT_EQ(by_definition(zip(image(a, 1), image(b, 1)) | std::minus{}), (Floats{-2, 3}));
}

TEST(Zip, LetsOneImageServeABatch) {
  const Floats frames{1, 5, 7, 9}, mean{0, 2};
  const View<const float, 3> batch{frames.data(), {2, 1, 2}};
  EXPECT_EQ(by_definition(zip(image(mean, 1), batch) | std::minus{}), (Floats{-1, -3, -7, -7}));
  EXPECT_EQ(by_definition(image(mean, 1) | select(batch, -1)), (Floats{-1, 5, -1, 9}));
  EXPECT_EQ(by_definition(read(batch) | threshold(4) | select(image(mean, 1), -1)), (Floats{-1, 2, 0, 2}));
}

TEST(Select, TakesConstantsViewsAndChains) {
  const Floats a{1, 5, 9}, b{3, 2, 9};
  EXPECT_EQ(by_definition(image(a, 1) | threshold(4) | select(image(b, 1), -1)), (Floats{-1, 2, 9}));
  EXPECT_EQ(by_definition(zip(image(a, 1), image(b, 1)) | less |
                          select(View{a.data(), {3}}, image(b, 1) | cast<int>)),
            (Floats{1, 2, 9}));
  EXPECT_EQ(by_definition(image(a, 1) | compare(std::equal_to{}, 5) | select(7, Bgr{1, 2, 3})),
            (std::vector<Vec<int, 3>>{{1, 2, 3}, {7, 7, 7}, {1, 2, 3}}));
  const Bgr pixel{10, 200, 255};
  const View<const Bgr, 1> colour{&pixel, {1}};
  EXPECT_EQ(by_definition(read(colour) | threshold(200) | select(999, colour))[0], (Bgr{10, 200, 255}));
  EXPECT_EQ(by_definition(read(colour) | threshold(100) | select(colour, 0))[0], (Bgr{0, 200, 255}));
}

TEST(PerItem, GivesEachImageItsOwnParametersOrMakesABatchOfOne) {
  const Floats values{1, 2, 3, 4};
  const std::vector gains{multiply(10), multiply(-1)};
  EXPECT_EQ(by_definition(read(View{values.data(), {2, 1, 2}}) | per_item(gains)), (Floats{10, 20, -3, -4}));
  EXPECT_EQ(by_definition(image(values, 1) | per_item(View{gains.data(), {2}})),
            (Floats{10, 20, 30, 40, -1, -2, -3, -4}));
}

TEST(ReadPlanar, UndoesPlanar) {
  const Floats tensor{1, 2, 3, 4, 5, 6, 7, 8};
  EXPECT_EQ(by_definition(read_planar<2>(View<const float, 4>{tensor.data(), {2, 2, 1, 2}})),
            (std::vector<Vec<float, 2>>{{1, 3}, {2, 4}, {5, 7}, {6, 8}}));
}

TEST(Borders, ContinueTheImageForAnyDistance) {
  const Floats row{1, 2, 3};
  const auto padded = [&](auto border) {
    return by_definition(image(row, 1) | pad({.left = 5, .right = 4}, border));
  };
  EXPECT_EQ(padded(9), (Floats{9, 9, 9, 9, 9, 1, 2, 3, 9, 9, 9, 9}));
  EXPECT_EQ(padded(Border::replicate), (Floats{1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3}));
  EXPECT_EQ(padded(Border::reflect), (Floats{2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1}));
  EXPECT_EQ(padded(Border::reflect_101), (Floats{2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3}));
  EXPECT_EQ(padded(Border::wrap), (Floats{2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1}));
}

TEST(Orientation, FlipsAndTurns) {
  const Floats values{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(by_definition(image(values, 2) | flip_left_right), (Floats{3, 2, 1, 6, 5, 4}));
  EXPECT_EQ(by_definition(image(values, 2) | flip_up_down), (Floats{4, 5, 6, 1, 2, 3}));
  EXPECT_EQ(by_definition(image(values, 2) | transpose), (Floats{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(by_definition(image(values, 2) | quarter_turns(1)), (Floats{4, 1, 5, 2, 6, 3}));
  EXPECT_EQ(by_definition(image(values, 2) | quarter_turns(2)), (Floats{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(by_definition(image(values, 2) | quarter_turns(-1)), (Floats{3, 6, 2, 5, 1, 4}));
  EXPECT_EQ(by_definition(image(values, 2) | quarter_turns(4)), values);
}

TEST(Nearest, FollowsItsRuleExactlyAtEveryRatio) {
  Floats columns(60);
  for (int i = 0; i < 60; ++i) columns[i] = static_cast<float>(i);
  for (int from = 1; from <= 60; ++from)
    for (int to = 1; to <= 60; ++to) {
      const auto row = read(View<const float, 1>{columns.data(), {from}});
      const Floats centred = by_definition(row | resize({to, 1}, nearest));
      for (int i = 0; i < to; ++i) ASSERT_EQ(centred[i], columns[(2 * i + 1) * from / (2 * to)]);
    }
}

/// Pillow's resampling of one row, from its description.
Floats antialiased(const Floats& row, int width, double radius, double (*kernel)(double)) {
  const double scale = static_cast<double>(row.size()) / width, stretch = std::max(scale, 1.0);
  Floats result;
  for (int i = 0; i < width; ++i) {
    double total = 0, weights = 0;
    for (std::size_t k = 0; k < row.size(); ++k) {
      const double x = std::abs(static_cast<double>(k) + 0.5 - (i + 0.5) * scale) / stretch,
                   weight = x < radius ? kernel(x) : 0;
      total += weight * row[k];
      weights += weight;
    }
    result.push_back(static_cast<float>(total / weights));
  }
  return result;
}

TEST(Antialiased, WidensItsKernelToShrink) {
  const Floats row = noise<float>(97);
  const auto tent = [](double x) { return 1 - x; };
  const auto keys = [](double x) {
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
  };
  for (const int width : {1, 10, 48, 97, 250}) {
    EXPECT_TRUE(near({by_definition(image(row, 1) | resize({width, 1}, linear_antialiased)), 1, width},
                     {antialiased(row, width, 1, tent), 1, width}, 1e-3));
    EXPECT_TRUE(near({by_definition(image(row, 97) | resize({1, width}, cubic_antialiased)), width, 1},
                     {antialiased(row, width, 2, keys), width, 1}, 1e-3));
  }
}

TEST(Area, AveragesWhatAnOutputPixelCovers) {
  const Floats row{0, 30, 90};
  EXPECT_TRUE(
      near({by_definition(image(row, 1) | resize({2, 1}, area)), 1, 2}, {Floats{10, 70}, 1, 2}, 1e-5));
}

TEST(Letterbox, KeepsTheAspectAndMapsBoxesBack) {
  const Floats wide{1, 1, 3, 3, 1, 1, 3, 3};
  EXPECT_EQ(by_definition(image(wide, 2) | letterbox({2, 3}, 9)), (Floats{9, 9, 1, 3, 9, 9}));
  EXPECT_EQ(by_definition(image(wide, 2) | letterbox({2, 3}, 9, Placement::top_left)),
            (Floats{1, 3, 9, 9, 9, 9}));

  const LetterboxMap map{{.width = 1920, .height = 1080}, {.width = 640, .height = 640}};
  EXPECT_EQ(map.picture(), (Rect{0, 140, 640, 360}));
  const Detection box = map.to_frame({10, 100, 700, 150, 4});
  EXPECT_EQ((Vec{box.left, box.top, box.right, box.bottom}), (Vec{30.0f, 0.0f, 1920.0f, 30.0f}));
  EXPECT_EQ(box.frame, 4);
  EXPECT_EQ((LetterboxMap{{1, 9000}, {64, 64}}.picture()), (Rect{31, 0, 1, 64}));
}

TEST(Detections, UnusedAndSenselessSlotsAreTheFill) {
  const Floats frames{1, 2, 3, 4};
  const std::vector<Detection> slots{{0.6f, 0, 1.6f, 1, 1}, {0, 0, 1, 1, 2}, {0, 0, NAN, 1, 0},
                                     {1, 0, 1, 1, 0},       {0, 0, 1, 1, 0}, {0, 0, 1, 1, 0}};
  const int count = 5;
  const auto cut = crop(View{slots.data(), Extents{6}}, View{&count, Extents{1}}, 7);
  EXPECT_EQ(by_definition(read(View{frames.data(), Extents{2, 1, 2}}) | cut | resize({1, 1})),
            (Floats{4, 7, 7, 7, 1, 7}));
  EXPECT_EQ(by_definition(read(View{frames.data(), Extents{2, 1, 2}}) |
                          crop(std::vector{slots[0], slots[4], slots[0]})),
            (Floats{4, 1, 4}));
}

TEST(Warp, BlendsWithTheBorderAndSurvivesBadMatrices) {
  const Floats values{0, 10, 20, 30};
  const Affine shift{{{1, 0, 0.5f}, {0, 1, 0.25f}}};
  EXPECT_EQ(by_definition(image(values, 2) | warp(shift, {2, 1}, 100)), (Floats{10, 57.5f}));
  EXPECT_EQ(by_definition(image(values, 2) | warp(inverse(shift), {1, 1}, Border::replicate)), Floats{0});
  EXPECT_EQ(by_definition(image(values, 2) | warp(inverse(Affine{{{1, 2, 0}, {2, 4, 0}}}), {2, 2}, 8)),
            Floats(4, 8));
  EXPECT_EQ(by_definition(image(values, 2) | warp(Perspective{{{1, 0, 0}, {0, 1, 0}, {0, 0, 0}}}, {2, 2}, 8)),
            Floats(4, 8));
  const std::vector<Vec<float, 2>> positions{{1, 1}, {NAN, 0}, {-1e20f, 0}};
  EXPECT_EQ(by_definition(image(values, 2) | remap({positions.data(), {1, 3}}, 8)), (Floats{30, 8, 8}));
}

TEST(Yuv, AnOddFrameUsesItsLastChromaPairForOnePixel) {
  const std::vector<std::uint8_t> luma(9, 100), chroma{128, 128, 128, 128, 128, 128, 128, 178};
  const auto pixels =
      by_definition(read(Nv12{{luma.data(), {3, 3}}, {chroma.data(), {2, 2}}, {.range = YuvRange::full}}));
  std::vector expected(9, Float3{100, 100, 100});
  expected[8] = {170.1f, 64.293f, 100};
  EXPECT_TRUE(near({pixels, 3, 3}, {expected, 3, 3}, 1e-3));
}

TEST(Yuv, EncodesABatchAndClampsWhatIsNoLevel) {
  const std::vector<Float3> pixels{{NAN, -9, 0}, {300, 255, 1e9f}, {0, 0, 255}, {0, 0, 255}};
  std::vector<std::uint8_t> bytes(8);
  transform(Cpu{}, read(View{pixels.data(), {2, 1, 2}}),
            write_nv12<3>({bytes.data(), {2, 1, 2}}, {&bytes[4], {2, 1, 1}}));
  EXPECT_EQ(bytes, (std::vector<std::uint8_t>{16, 235, 41, 41, 128, 128, 240, 110}));
}

TEST(Yuv, UndoesTheEncodingOfEveryStandard) {
  constexpr Vec<double, 2> red_and_blue[] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
  const Float3 rgb{200, 90, 30};
  for (int matrix = 0; matrix < 3; ++matrix)
    for (const YuvRange range : {YuvRange::limited, YuvRange::full}) {
      const auto [red, blue] = red_and_blue[matrix];
      const double y = (red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2]) / 255;
      const double u = (rgb[2] / 255 - y) / (2 - 2 * blue), v = (rgb[0] / 255 - y) / (2 - 2 * red);
      const auto codes = saturate_cast<std::uint16_t>(
          64 * (range == YuvRange::limited ? Vec{64 + 876 * y, 512 + 896 * u, 512 + 896 * v}
                                           : Vec{1023 * y, 512 + 1023 * u, 512 + 1023 * v}));
      const P010 frame{{&codes[0], {1, 1}}, {&codes[1], {1, 1}}, {static_cast<YuvMatrix>(matrix), range}};
      EXPECT_TRUE(near({by_definition(read(frame)), 1, 1}, {std::vector{rgb}, 1, 1}, 0.01));
    }
}

TEST(StencilSteps, TheParenthesesOfAStepWithNoArgumentsAreOptional) {
  const std::uint8_t pixels[] = {3, 90, 14, 250, 71, 8, 133, 42, 200, 19, 160, 55};
  const auto image = read(View{pixels, {3, 4}});
  const auto expect_default = [&](const auto& bare, const auto& spelt_out) {
    EXPECT_EQ(by_definition(image | bare), by_definition(image | spelt_out));
    EXPECT_EQ(by_definition(image | bare()), by_definition(image | spelt_out));
  };
  expect_default(gaussian<5>, gaussian<5>(0, Border::reflect_101));
  expect_default(box_blur<5>, box_blur<5>(Border::reflect_101));
  expect_default(sobel_magnitude, sobel_magnitude(Border::reflect_101));
  expect_default(erode<3>, erode<3>(Border::replicate));
  expect_default(median3x3, median3x3(Border::replicate));
}

TEST(StencilSteps, ThoseThatOverfillSharedMemoryRunInSeveralKernels) {
  const auto make = [](Scene& s) {
    const auto far_right = [](const auto& window) { return window(0, 15); };
    const auto far_below = [](const auto& window) { return window(15, 0); };
    const auto image = s.image<Vec<double, 8>>({.width = 17, .height = 20});
    return read(image) | stencil<1, 31>(far_right) | stencil<31, 1>(far_below) | stencil<31, 1>(far_below);
  };
  const Emulator exec;
  Scene there{exec, 1}, here{Cpu{}, 1};
  EXPECT_TRUE(same_bits(run(exec, make(there)), by_definition(make(here))));
}

}  // namespace
}  // namespace isogrid::test
