#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "chain/scene.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Stencils);

/// Some are smaller than a window, and some larger than a tile or a strip.
Size size_for(Scene& s) {
  if (s.seed() % 8 == 0) return {.width = 450 + s.up_to(100), .height = s.up_to(4)};
  return s.seed() % 2 == 0 ? Size{s.up_to(5), s.up_to(5)} : Size{s.up_to(140), s.up_to(70)};
}

Border local_border(Scene& s) { return static_cast<Border>(s.up_to(3) - 1); }

TYPED_TEST(Stencils, SeveralInARowHaveTheSameBits) {
  expect_definition(this->exec(), [](Scene& s) {
    const auto image = s.image<std::uint8_t>(size_for(s));
    const auto blurred = read(image) | gaussian<5>(0.3f * static_cast<float>(s.seed() % 5), local_border(s));
    return blurred | multiply(0.7f) | sobel_magnitude(local_border(s));
  });
}

TYPED_TEST(Stencils, RankFiltersOnColourHaveTheSameBits) {
  expect_definition(this->exec(), [](Scene& s) {
    const auto image = s.image<Bgr>(size_for(s));
    return read(image) | erode<3>(Bgr{200, 9, 100}) | median3x3(local_border(s));
  });
}

/// The CPU sums these in 16 bits where that is exact.
TYPED_TEST(Stencils, SeparableFiltersOfBytesHaveTheSameBits) {
  expect_definition(this->exec(), [](Scene& s) {
    const auto whole = [&](float unit) { return static_cast<float>(s.up_to(17) - 9) * unit; };
    const float across[]{whole(0.25f), whole(0.25f), whole(0.25f)}, down[]{whole(1), whole(1), whole(1)};
    return read(s.image<Bgr>(size_for(s))) | separable(across, down, local_border(s));
  });
}

/// The CPU takes these derivatives in integers: of pixels, and of exact sums of either sign.
TEST(StencilDefinitions, SobelFiltersOf16BitIntegersHaveTheSameBits) {
  expect_definition(Cpu{},
                    [](Scene& s) { return read(s.image<Vec<std::uint16_t, 3>>(size_for(s))) | sobel_x(9); });
  const auto sums = [](Scene& s) {
    const float edge = s.seed() % 3 == 0 ? -0.25f : 0.25f;
    return read(s.image<std::uint8_t>(size_for(s))) | separable({edge, 0.5f, 0.25f}, {0.125f, 2, 1});
  };
  expect_definition(Cpu{}, [&](Scene& s) { return sums(s) | sobel_y(local_border(s)); });
  expect_definition(Cpu{}, [&](Scene& s) { return sums(s) | sobel_magnitude; });
  expect_definition(Cpu{}, [&](Scene& s) { return sums(s) | sobel_magnitude(0.3f); });
}

TEST(StencilDefinitions, SumsOfBytesThatOutgrow16BitsStayRight) {
  const std::vector<std::uint8_t> white(200, 255);
  const auto image = read(View<const std::uint8_t, 2>{white.data(), {2, 100}});
  for (const float middle : {255.0f, 256.0f})
    EXPECT_EQ(run(Cpu{}, image | separable({1, middle, 1}, {0, 1, 0})),
              std::vector<float>(200, 255 * (middle + 2)));
}

struct Lopsided {
  ISOGRID_HD float operator()(const Window<float, 3, 5>& window) const {
    return window(-1, 2) - window(1, -1);
  }
};

TYPED_TEST(Stencils, GeometryMayStandOnEitherSide) {
  expect_definition(this->exec(), [](Scene& s) {
    const auto image = s.image<float>(size_for(s));
    const auto mirrored = read(image) | flip_left_right | stencil<3, 5>(Lopsided{}, 7);
    return mirrored | resize({.width = 21 * s.seed(), .height = 5});
  });
}

TYPED_TEST(Stencils, TilesFarFromAnyBorderHaveTheSameBits) {
  Scene there{this->exec(), 1}, here{Cpu{}, 1};
  const auto make = [](Scene& s) {
    const auto image = s.image<std::uint8_t>({.width = 1003, .height = 150});
    return read(image) | gaussian<5>(0, Border::reflect) | multiply(0.7f) |
           sobel_magnitude(Border::replicate);
  };
  const auto chain = make(there);
  EXPECT_TRUE(same_bits(run(this->exec(), chain, there.layout()), by_definition(make(here))));
}

TEST(StencilDefinitions, AThresholdOnAMagnitudeIsExactAtEveryLimit) {
  Scene s{Cpu{}, 1};
  const auto magnitudes = read(s.image<std::uint8_t>({.width = 40, .height = 3})) | sobel_magnitude();
  const std::vector<float> roots = run(Cpu{}, magnitudes);
  std::vector<double> limits{-1, 0, INFINITY, NAN};
  for (const double root : roots) limits.insert(limits.end(), {root, std::nextafter(root, 0.0)});
  for (const double limit : limits) {
    std::vector<std::uint8_t> expected(roots.size());
    std::ranges::transform(roots, expected.begin(), [&](float root) { return root > limit ? 7 : 2; });
    EXPECT_EQ(run(Cpu{}, magnitudes | threshold(limit, std::uint8_t{7}, 2)), expected) << limit;
  }
}

TEST(StencilDefinitions, WindowsAreNotMirroredAndConstantsSurviveBothPasses) {
  const std::vector<float> values{1, 2, 3, 4, 5, 6};
  const auto image = read(View<const float, 2>{values.data(), {2, 3}});
  EXPECT_EQ(by_definition(image | stencil<3, 5>(Lopsided{}, 10)), (std::vector<float>{0, 6, 5, -7, 0, 0}));
  EXPECT_EQ(by_definition(image | convolve<1, 3>({{0, 1, 10}}, 0)),
            (std::vector<float>{21, 32, 3, 54, 65, 6}));
  EXPECT_EQ(by_definition(image | separable({1, 2, 4}, {1, 0, -3}, 10)),
            by_definition(image | convolve<3, 3>({{1, 2, 4}, {0, 0, 0}, {-3, -6, -12}}, 10)));
  EXPECT_TRUE(refuses<ValueError>([&] { return image | box_blur<3>(Border::wrap); }, {"wrap", "pad"}));
  EXPECT_TRUE(refuses<ValueError>([] { gaussian<3>(-1); }, {"sigma of -1"}));
}

}  // namespace
}  // namespace isogrid::test
