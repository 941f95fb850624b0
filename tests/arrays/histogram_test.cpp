#include <cmath>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Histograms);

using Rgb = Vec<std::uint8_t, 3>;

TYPED_TEST(Histograms, BytesAtAnyLengthAndUnderAMask) {
  Buffer<int, 1> counts{this->exec(), {256}};
  for (const Index length : {0, 1, 17, 300'001}) {
    const std::vector<std::uint8_t> bytes = noise<std::uint8_t>(length);
    const Buffer<std::uint8_t, 1> there = upload(this->exec(), bytes);
    std::vector<int> expected(256);
    for (const std::uint8_t byte : bytes) ++expected[byte];
    histogram(this->exec(), read(there.view()), counts.view());
    EXPECT_EQ(download(this->exec(), counts.view()), expected);
    histogram(this->exec(), read(there.view()) | where(read(there.view()) | threshold(99)), counts.view());
    std::fill_n(expected.begin(), 100, 0);
    EXPECT_EQ(download(this->exec(), counts.view()), expected);
  }
}

TYPED_TEST(Histograms, BytesThatAreMostlyOne) {
  Buffer<int, 1> counts{this->exec(), {256}};
  for (const std::uint8_t usual : {0, 63, 64, 191, 255}) {
    std::vector<std::uint8_t> bytes = noise<std::uint8_t>(20'000 + usual);
    std::fill(bytes.begin() + 511, bytes.end() - 99, usual);
    std::vector<int> expected(256);
    for (const std::uint8_t byte : bytes) ++expected[byte];
    const Buffer<std::uint8_t, 1> there = upload(this->exec(), bytes);
    histogram(this->exec(), read(there.view()), counts.view());
    EXPECT_EQ(download(this->exec(), counts.view()), expected);
  }
}

TYPED_TEST(Histograms, EachChannelOfEachItem) {
  const std::vector<Rgb> pixels = noise<Rgb>(Index{50} * 70);
  const Buffer<Rgb, 2> image = upload(this->exec(), pixels, Extents{50, 70});
  const std::vector<Rect> boxes{{1, 2, 69, 40}, {9, 9, 3, 2}};
  Buffer<Index, 3> counts{this->exec(), {2, 3, 8}};
  histogram(this->exec(), read(image.view()) | crop(boxes), counts.view(), each_item);
  std::vector<Index> expected(counts.size());
  for (int item = 0; const Rect& box : boxes) {
    for (int i = 0; i < box.width * box.height * 3; ++i)
      ++expected[(item * 3 + i % 3) * 8 +
                 pixels[(box.y + i / 3 / box.width) * 70 + box.x + i / 3 % box.width][i % 3] / 32];
    ++item;
  }
  EXPECT_EQ(download(this->exec(), counts.view()), expected);
  EXPECT_THROW(histogram(this->exec(), read(image.view()) | crop(boxes), counts.view()), ShapeError);
}

TYPED_TEST(Histograms, TheEdgesOfFloats) {
  const Buffer<float, 1> values =
      upload(this->exec(), std::vector<float>{-1, -0.0f, 0.24f, 0.25f, 1, 1.01f, NAN, INFINITY, 0.75f});
  // The second is more than shared memory holds.
  for (const int bins : {4, 40'000}) {
    Buffer<int, 1> counts{this->exec(), {bins}};
    histogram(this->exec(), read(values.view()), counts.view(), ValueRange{0, bins / 4.0});
    std::vector<int> expected{2, 1, 0, bins == 4 ? 2 : 1, 2};
    expected.resize(bins);
    EXPECT_EQ(download(this->exec(), counts.view()), expected);
    EXPECT_THROW(histogram(this->exec(), read(values.view()), counts.view()), ValueError);
    EXPECT_THROW(histogram(this->exec(), read(values.view()), counts.view(), ValueRange{1, 1}), ValueError);
  }
}

}  // namespace
}  // namespace isogrid::test
