#include <numeric>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Scans);

template <class T, class Exec, class Value, class... Axis>
std::vector<T> sums_of(const Exec& exec, const std::vector<Value>& values, Extents<3> extents, bool inclusive,
                       Axis... axis) {
  const Buffer<Value, 3> given = upload(exec, values, extents);
  Buffer<T, 3> sums{exec, extents};
  if (inclusive)
    inclusive_scan(exec, read(given.view()), sums.view(), axis...);
  else
    exclusive_scan(exec, read(given.view()), sums.view(), axis...);
  return download(exec, sums.view());
}

TYPED_TEST(Scans, IntegersInRowMajorOrder) {
  for (const Extents<3> extents :
       {Extents{0, 1, 5}, Extents{1, 1, 1}, Extents{3, 7, 5}, Extents{1, 1, 4096}, Extents{2, 70, 1101}}) {
    const std::vector<std::uint8_t> bytes = noise<std::uint8_t>(extents.count());
    std::vector<Index> expected(bytes.size());
    std::inclusive_scan(bytes.begin(), bytes.end(), expected.begin(), std::plus{}, Index{0});
    EXPECT_EQ(sums_of<Index>(this->exec(), bytes, extents, true), expected);
    std::exclusive_scan(bytes.begin(), bytes.end(), expected.begin(), Index{0});
    EXPECT_EQ(sums_of<Index>(this->exec(), bytes, extents, false), expected);
  }
}

TEST(ScansOnCpu, SumsThatBypassTheCaches) {
  const Extents extents{1, 3, 750'001};
  const std::vector<std::uint8_t> bytes = noise<std::uint8_t>(extents.count());
  std::vector<Index> expected(bytes.size());
  std::inclusive_scan(bytes.begin(), bytes.end(), expected.begin(), std::plus{}, Index{0});
  EXPECT_TRUE(same_bits(sums_of<Index>(Cpu{}, bytes, extents, true), expected));
}

TYPED_TEST(Scans, EachAxisOfPixels) {
  using Pair = Vec<int, 2>;
  for (const Extents<3> extents : {Extents{3, 11, 700}, Extents{1, 2, 9001}}) {
    const auto pixels = noise<Vec<std::uint16_t, 2>>(extents.count());
    Index stride = 1;
    for (int axis = 2; axis >= 0; stride *= extents[axis--]) {
      std::vector<Pair> expected(pixels.size());
      for (Index i = 0; i < extents.count(); ++i)
        expected[i] =
            (i / stride % extents[axis] > 0 ? expected[i - stride] : Pair{}) + saturate_cast<int>(pixels[i]);
      EXPECT_TRUE(same_bits(sums_of<Pair>(this->exec(), pixels, extents, true, along(axis)), expected))
          << axis;
    }
  }
}

TYPED_TEST(Scans, FloatsHaveTheSameBitsEverywhere) {
  const Extents extents{1, 3, 100'003};
  std::vector<float> values = noise<float>(extents.count());
  values[0] = -0.0f;
  const std::vector<float> sums = sums_of<float>(this->exec(), values, extents, true);
  EXPECT_TRUE(same_bits(sums, sums_of<float>(Cpu{}, values, extents, true)));
  const double exact = std::accumulate(values.begin(), values.end(), 0.0);
  EXPECT_NEAR(sums.back(), exact, 1e-6 * exact);
}

TYPED_TEST(Scans, AnIntegralStartsWithZeros) {
  const auto image = upload(this->exec(), std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6}, Extents{2, 3});
  Buffer<int, 2> sums{this->exec(), {3, 4}};
  integral(this->exec(), read(image.view()), sums.view());
  EXPECT_EQ(download(this->exec(), sums.view()), (std::vector{0, 0, 0, 0, 0, 1, 3, 6, 0, 5, 12, 21}));
}

TYPED_TEST(Scans, InPlaceAndWrappingAround) {
  Buffer<int, 1> values = upload(this->exec(), std::vector(20'000, 1 << 30));
  exclusive_scan(this->exec(), read(values.view()), values.view());
  const std::vector<int> sums = download(this->exec(), values.view());
  for (unsigned i = 0; i < sums.size(); ++i) ASSERT_EQ(sums[i], static_cast<int>(i << 30));
  EXPECT_THROW(inclusive_scan(this->exec(), read(values.view().slice(0, 0, 9)), values.view().slice(0, 1, 9)),
               SpaceError);
  EXPECT_THROW(inclusive_scan(this->exec(), read(values.view().slice(0, 0, 9)), values.view().slice(0, 9, 8)),
               ShapeError);
}

}  // namespace
}  // namespace isogrid::test
