#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "chain/fixtures.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Resize);

/// The tolerance that docs/chains.md states, as a share of the range of the input, for outputs up to 8K.
constexpr double tolerance = 5e-6;

template <class P, class Exec>
void expect_crop_and_resize(const Exec& exec, Size frame, Rect box, Size size, Layout layout) {
  SCOPED_TRACE(::testing::Message() << frame.width << "x" << frame.height << ", box " << box.x << "," << box.y
                                    << " " << box.width << "x" << box.height << ", to " << size.width << "x"
                                    << size.height);
  const Extents extents{frame.height, frame.width};
  const auto pixels = noise<P>(extents.count());
  const Placed<P> input{exec, pixels, extents, layout};
  const auto steps = [&](View<const P, 2> view) { return read(view) | crop(box) | resize(size); };

  const auto actual = run(exec, steps(input.view()), layout);
  EXPECT_TRUE(same_bits(actual, by_definition(steps({pixels.data(), extents}))));
  const double range = sizeof(detail::ChannelOf<P>) == 2 ? 65535 : 255;
  EXPECT_TRUE(near({actual, size.height, size.width},
                   Picture{pixels, frame.height, frame.width}.cropped(box).resized(size), tolerance * range));
}

template <class P, class Exec>
void expect_random_cases(const Exec& exec) {
  std::mt19937 random{sizeof(P)};
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int i = 0; i < 40; ++i) {
    const int widest = i % 4 == 0 ? 1400 : 90;
    const Size frame{.width = up_to(widest), .height = up_to(12)};
    Rect box{
        .x = up_to(frame.width + 20) - 20, .y = up_to(8) - 4, .width = up_to(widest), .height = up_to(12)};
    if (i % 2 == 0) box = {.width = frame.width, .height = frame.height};
    const Size size{.width = up_to(i % 3 == 0 ? 1100 : 70), .height = up_to(i % 5 == 0 ? 70 : 9)};
    expect_crop_and_resize<P>(exec, frame, box, size,
                              i % 3 == 1 ? Layout{} : Layout{up_to(16), up_to(16) - 1});
  }
}

TYPED_TEST(Resize, BytesOfAnyLayoutMatchTheReference) {
  expect_random_cases<std::uint8_t>(this->exec());
  expect_random_cases<Vec<std::uint8_t, 2>>(this->exec());
  expect_random_cases<Bgr>(this->exec());
  expect_random_cases<Vec<std::uint8_t, 4>>(this->exec());
}

TYPED_TEST(Resize, WordsAndFloatsOfAnyLayoutMatchTheReference) {
  expect_random_cases<Vec<std::uint16_t, 3>>(this->exec());
  expect_random_cases<float>(this->exec());
  expect_random_cases<Vec<float, 4>>(this->exec());
}

TYPED_TEST(Resize, StaysAccurateAtExtremeRatios) {
  for (const int from : {1, 2, 7680, 70'000})
    for (const int to : {1, 3, 224, 7679}) {
      const Size frame{.width = from, .height = 2}, size{.width = to, .height = 3};
      expect_crop_and_resize<Bgr>(this->exec(), frame, {.width = from, .height = 2}, size, {});
      expect_crop_and_resize<float>(this->exec(), frame, {.x = -1, .width = from, .height = 2}, size, {});
    }
}

template <class Exec>
std::vector<float> resized_row(const Exec& exec, const std::vector<float>& row, int width) {
  const Placed<float> input{exec, row, {1, row.size()}};
  return run(exec, read(input.view()) | crop({.width = row.size(), .height = 1}) |
                       resize({.width = width, .height = 1}));
}

TYPED_TEST(Resize, PixelCentresLieAtHalfIntegers) {
  EXPECT_EQ(resized_row(this->exec(), {0, 100}, 4), (std::vector<float>{0, 25, 75, 100}));
  EXPECT_EQ(resized_row(this->exec(), {0, 10, 20, 30}, 2), (std::vector<float>{5, 25}));
}

TYPED_TEST(Resize, ToTheSameSizeChangesNothing) {
  auto row = noise<float>(601);
  row[599] = 1e30f;
  EXPECT_TRUE(same_bits(resized_row(this->exec(), row, 601), row));
}

TYPED_TEST(Resize, NeverBlendsInWhatLiesBesideTheBox) {
  std::vector<float> pixels(9 * 40, std::numeric_limits<float>::quiet_NaN());
  const Rect box{.x = 3, .y = 2, .width = 30, .height = 5};
  fill(Cpu{}, View<float, 2>{pixels.data(), {9, 40}}.slice(box), 7);
  const Placed<float> input{this->exec(), pixels, {9, 40}};
  EXPECT_EQ(run(this->exec(), read(input.view()) | crop(box) | resize({.width = 100, .height = 16})),
            std::vector<float>(1600, 7));
}

TYPED_TEST(Resize, BoxesOffTheImageReadZero) {
  constexpr int most = std::numeric_limits<int>::max();
  const Placed<Bgr> input{this->exec(), std::vector(64, Bgr{9, 9, 9}), {8, 8}};
  for (const Rect box :
       {Rect{8, 0, 4, 4}, Rect{0, -4, 4, 4}, Rect{most, most, most, most}, Rect{-most - 1, 0, most, 8},
        Rect{most - 1, 1, 12, 2}, Rect{-1000, -1000, most, most}})
    EXPECT_TRUE(
        same_bits(run(this->exec(), read(input.view()) | crop(box) | resize({.width = 20, .height = 6})),
                  std::vector(120, Float3{})));
}

}  // namespace
}  // namespace isogrid::test
