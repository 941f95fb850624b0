#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "stereo/block_matching.hpp"
#include "stereo/reference.hpp"
#include "stereo/semi_global.hpp"
#include "support/support.hpp"

namespace examples::stereo {
namespace {

using namespace isogrid::test;
using reference::Pair;

ISOGRID_SUITE(Stereo);

/// Noise of `levels` greys. The right picture shows it further left by `shift(row, col)`, with a few pixels
/// spoiled.
template <class Shift>
Pair shifted_pair(int rows, int cols, int levels, const Shift& shift) {
  Pair pair{rows, cols, noise<std::uint8_t>(ig::Index{rows} * cols, 1),
            noise<std::uint8_t>(ig::Index{rows} * cols, 2)};
  for (std::uint8_t& pixel : pair.left) pixel %= levels;
  for (int i = 0; i < rows * cols; ++i) {
    const int disparity = shift(i / cols, i % cols);
    const bool copied = i % cols + disparity < cols && pair.right[i] > 8;
    pair.right[i] = copied ? pair.left[i + disparity] : pair.right[i] % levels;
  }
  return pair;
}

/// The result lies inside a wider picture, whose rim must stay as it is.
template <template <class> class Matcher, class Exec>
std::vector<float> match(const Exec& exec, const Pair& pair, const Settings& settings = {}) {
  const ig::Extents<2> size{pair.rows, pair.cols};
  const auto left = upload(exec, pair.left, size), right = upload(exec, pair.right, size);
  ig::Buffer<float, 2> framed{exec, {pair.rows + 1, pair.cols + 1}};
  constexpr float rim = 1000;
  ig::fill(exec, framed.view(), rim);
  const auto result = framed.view().slice({0, 0}, size);

  Matcher<Exec> matcher{exec, size, settings};
  // A matcher is reused for each frame of a video, and must keep nothing of the one before.
  matcher(right.view(), left.view(), result);
  matcher(left.view(), right.view(), result);
  EXPECT_EQ(std::ranges::count(download(exec, framed.view()), rim), pair.rows + pair.cols + 1);
  return download(exec, result);
}

template <class Exec>
void expect_reference(const Exec& exec, const Pair& pair, const Settings& settings = {}) {
  SCOPED_TRACE(testing::Message() << pair.rows << " rows, " << pair.cols << " columns");
  EXPECT_TRUE(
      same_bits(match<BlockMatcher>(exec, pair, settings), reference::block_matching(pair, settings)));
  EXPECT_TRUE(
      same_bits(match<SemiGlobalMatcher>(exec, pair, settings), reference::semi_global(pair, settings)));
}

TYPED_TEST(Stereo, EqualsPlainLoopsAtBothEndsOfTheRangeAndWhereItsHalvesMeet) {
  constexpr int shifts[] = {0, 127, 63, 64, 1, 126};
  expect_reference(this->exec(), shifted_pair(42, 163, 256, [&](int row, int) { return shifts[row / 7]; }));
}

TYPED_TEST(Stereo, EqualsPlainLoopsOnSlopesAndTies) {
  expect_reference(this->exec(), shifted_pair(9, 150, 40, [](int, int col) { return 56 + col / 6; }));
  expect_reference(this->exec(), shifted_pair(5, 140, 2, [](int, int) { return 3; }), {0, 0, 0});
}

TYPED_TEST(Stereo, EqualsPlainLoopsAtTheLimitsOfItsSettings) {
  expect_reference(this->exec(), shifted_pair(12, 140, 256, [](int, int) { return 9; }),
                   {max_uniqueness_percent, max_penalty, max_penalty});
}

TYPED_TEST(Stereo, EqualsPlainLoopsOnAnySize) {
  constexpr int sizes[][2] = {{0, 0}, {0, 9}, {9, 0}, {1, 1}, {1, 263}, {2, 2}, {3, 7}, {32, 32}, {131, 12}};
  for (const auto& [rows, cols] : sizes)
    expect_reference(this->exec(), shifted_pair(rows, cols, 256, [](int, int) { return 2; }));
}

TYPED_TEST(Stereo, FindsAShiftOfHalfAPixel) {
  constexpr int rows = 11, cols = 64;
  Pair pair = shifted_pair(rows, cols, 16, [](int, int) { return 0; });
  for (int i = 0; i + 6 < rows * cols; ++i) pair.right[i] = pair.left[i + 5] + pair.left[i + 6];
  for (std::uint8_t& pixel : pair.left) pixel *= 2;
  for (const auto& found :
       {match<BlockMatcher>(this->exec(), pair), match<SemiGlobalMatcher>(this->exec(), pair)}) {
    const auto near = std::ranges::count_if(found, [](float d) { return std::abs(d - 5.5F) < 0.4F; });
    EXPECT_GT(near, rows * cols / 2);
  }
}

TYPED_TEST(Stereo, MatchesNothingInAFlatPicture) {
  const Pair flat{4, 40, std::vector<std::uint8_t>(160, 77), std::vector<std::uint8_t>(160, 77)};
  EXPECT_EQ(match<BlockMatcher>(this->exec(), flat), std::vector(160, no_match));
  EXPECT_EQ(match<SemiGlobalMatcher>(this->exec(), flat), std::vector(160, no_match));
}

TYPED_TEST(Stereo, RefusesAPairOfAnotherSize) {
  ig::Buffer<std::uint8_t, 2> picture{this->exec(), {4, 5}};
  ig::Buffer<float, 2> result{this->exec(), {4, 5}};
  BlockMatcher blocks{this->exec(), {5, 4}};
  SemiGlobalMatcher paths{this->exec(), {5, 4}};
  EXPECT_THROW(blocks(picture.view(), picture.view(), result.view()), std::invalid_argument);
  EXPECT_THROW(paths(picture.view(), picture.view(), result.view()), std::invalid_argument);
}

}  // namespace
}  // namespace examples::stereo
