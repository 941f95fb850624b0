#include "reduce/reference.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Axes);

using Summary = Tuple<float, Located<float>, std::uint32_t>;

std::vector<Summary> summaries(const auto& exec, View<const float, 4> values, const auto& which) {
  return reduce(exec, read(values), which, sum, argmax, Fingerprint{}).get();
}

Summary plain_summary(std::span<const float> values, Index cols) {
  return {tree_sum(values, cols), plain_argmax(values), plain_fingerprint(values)};
}

void expect_right_along(const auto& exec, Extents<4> shape, int axis) {
  const std::vector<float> values = rough_floats(shape.count());
  const auto buffer = upload(exec, values, shape);
  std::vector<Summary> expected;
  for (const std::vector<float>& line : lines_along(values, shape, axis))
    expected.push_back(plain_summary(line, shape[axis]));
  EXPECT_TRUE(summaries(exec, buffer.view(), along(axis)) == expected)
      << "axis " << axis << " of " << detail::shape_text(shape);
}

TYPED_TEST(Axes, EveryAxisOfRankFourMatchesAPlainLoop) {
  for (const Extents<4> shape : {Extents{3, 5, 7, 11}, Extents{1, 1, 1, 1}, Extents{2, 37, 2, 530}})
    for (int axis = 0; axis < 4; ++axis) expect_right_along(this->exec(), shape, axis);
}

TYPED_TEST(Axes, RowsOfAnyWidthShareWarpsOrBlocksOrSpanSeveral) {
  for (const Index width : {2, 16, 17, 33, 64, 100, 256, 500, 513, 2000, 4096, 4097, 20'000, 270'000})
    expect_right_along(this->exec(), {1, 1, 3 + 20'000 / width, width}, 3);
}

TYPED_TEST(Axes, LongColumnsAreCutIntoParts) {
  for (const Extents<4> shape : {Extents{1, 1, 70'001, 1}, Extents{1, 1, 30'000, 3}, Extents{1, 2, 3000, 70}})
    expect_right_along(this->exec(), shape, 2);
  expect_right_along(this->exec(), {9000, 2, 2, 3}, 0);
  expect_right_along(this->exec(), {1, 19, 300, 500}, 1);
}

TYPED_TEST(Axes, EachItemIsReducedAsAnImage) {
  for (const Extents<4> shape : {Extents{2, 3, 5, 7}, Extents{1, 300, 1, 1}, Extents{1, 2, 700, 530}}) {
    const std::vector<float> values = rough_floats(shape.count());
    const auto buffer = upload(this->exec(), values, shape);
    std::vector<Summary> expected;
    for (Index first = 0; first < shape.count(); first += shape[2] * shape[3])
      expected.push_back(plain_summary(std::span{values}.subspan(first, shape[2] * shape[3]), shape[3]));
    EXPECT_TRUE(summaries(this->exec(), buffer.view(), each_item) == expected) << detail::shape_text(shape);
  }
}

TYPED_TEST(Axes, AnEmptyAxisGivesIdentitiesAndAnEmptyResultNothing) {
  for (int axis = 0; axis < 4; ++axis) {
    Extents shape{2, 2, 2, 2};
    shape[axis] = 0;
    const std::vector<Summary> none = summaries(this->exec(), {nullptr, shape}, along(axis - 4));
    ASSERT_EQ(none.size(), 8U);
    EXPECT_EQ(get<0>(none[7]), 0);
    EXPECT_EQ(get<1>(none[7]).index, -1);
    EXPECT_TRUE(summaries(this->exec(), {nullptr, shape}, along((axis + 1) % 4)).empty());
  }
}

TYPED_TEST(Axes, TheLowestIndexWinsATie) {
  const auto rows = upload<int>(this->exec(), {1, 5, 2, 10, 3, 3}, Extents{3, 2});
  Buffer<int, 2> winners{this->exec(), {3, 2}};
  fill(this->exec(), winners.view(), 9);
  reduce_into(this->exec(), read(rows.view()), winners.view().slice(1, 1, 1), along(1), argmax);
  EXPECT_EQ(download(this->exec(), winners.view()), (std::vector{9, 1, 9, 1, 9, 0}));
}

TYPED_TEST(Axes, ACostVolumeGivesADisparityMapAndItsCosts) {
  const Extents shape{40, 9, 70};
  const std::vector<std::uint8_t> costs = noise<std::uint8_t>(shape.count());
  const auto volume = upload(this->exec(), costs, shape);
  Buffer<std::uint8_t, 2> padded{this->exec(), {9, 80}};
  Buffer<float, 2> least{this->exec(), {9, 70}};
  const auto disparities = padded.view().slice(1, 3, 70);
  reduce_into(this->exec(), read(volume.view()), Tuple{disparities, least.view()}, along(0), argmin, min);

  std::vector<std::uint8_t> expected_disparities;
  std::vector<float> expected_least;
  for (const auto& line : lines_along(std::vector<float>{costs.begin(), costs.end()}, shape, 0)) {
    expected_disparities.push_back(static_cast<std::uint8_t>(plain_argmin(line).index));
    expected_least.push_back(plain_argmin(line).key);
  }
  EXPECT_EQ(download(this->exec(), disparities), expected_disparities);
  EXPECT_EQ(download(this->exec(), least.view()), expected_least);
}

}  // namespace
}  // namespace isogrid::test
