#include <algorithm>
#include <iterator>
#include <numeric>

#include "reduce/reference.hpp"

namespace isogrid::test {
namespace {

using Bgr = Vec<std::uint8_t, 3>;

ISOGRID_SUITE(Fused);

TYPED_TEST(Fused, BoxesOfDifferentSizesEachGiveTheirColour) {
  const Extents shape{120, 700};
  const std::vector<Bgr> pixels = noise<Bgr>(shape.count());
  const auto frame = upload(this->exec(), pixels, shape);
  const std::vector<Rect> boxes{{.x = 1, .y = 2, .width = 3, .height = 1},
                                {.x = 5, .y = 0, .width = 690, .height = 119},
                                {.x = 690, .y = 100, .width = 40, .height = 33}};
  const auto colours = reduce(this->exec(), read(frame.view()) | crop(boxes), each_item, sum, count).get();
  ASSERT_EQ(colours.size(), boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Rect box = boxes[i];
    Vec<std::uint64_t, 3> expected{};
    for (int row = box.y; row < min(box.y + box.height, 120); ++row)
      for (int col = box.x; col < min(box.x + box.width, 700); ++col)
        expected = expected + pixels[row * 700 + col];
    EXPECT_EQ(colours[i], (Tuple{expected, Index{box.width} * box.height})) << i;
  }
  EXPECT_TRUE(reduce(this->exec(), read(frame.view()) | crop(std::vector<Rect>{}), each_item, sum, count)
                  .get()
                  .empty());
}

TYPED_TEST(Fused, AResizeSumsToTheBitsOfItsStoredResult) {
  const auto image = upload(this->exec(), rough_floats(90 * 400), Extents{90, 400});
  const auto chain = read(image.view()) | resize({.width = 1111, .height = 77});
  Buffer<float, 2> resized{this->exec(), {77, 1111}};
  transform(this->exec(), chain, write(resized.view()));
  EXPECT_EQ(reduce(this->exec(), chain, sum).get(), tree_sum(download(this->exec(), resized.view()), 1111));
}

/// A reducer whose values are not its states.
struct Histogram {
  using Bins = Vec<int, 4>;

  ISOGRID_HD static Bins identity() { return {}; }
  ISOGRID_HD static Bins lift(std::uint8_t value) {
    return detail::make_pixel<Bins>([&](int bin) { return value / 64 == bin ? 1 : 0; });
  }
  ISOGRID_HD static Bins combine(const Bins& a, const Bins& b) { return a + b; }
};

TYPED_TEST(Fused, AHistogramOfAnUnalignedRegionCountsEachByteOnce) {
  const std::vector<std::uint8_t> bytes = noise<std::uint8_t>(12 * 67);
  const auto image = upload(this->exec(), bytes, Extents{12, 67});
  for (const int width : {10, 65}) {
    const auto region = image.view().slice({.x = 1, .y = 1, .width = width, .height = 10});
    Histogram::Bins expected{};
    for (const std::uint8_t byte : download(this->exec(), region)) ++expected[byte / 64];
    const Histogram::Bins bins = reduce(this->exec(), read(region), Histogram{}).get();
    EXPECT_EQ(bins, expected);
    EXPECT_EQ(bins[0] + bins[1] + bins[2] + bins[3], 10 * width);
  }
}

struct Positive {
  ISOGRID_HD bool operator()(float value) const { return value > 0; }
};

TYPED_TEST(Fused, AMaskOfOneImageAndATestServeAWholeBatch) {
  constexpr Index area = 21 * 601;
  const std::vector<float> values = rough_floats(3 * area);
  std::vector<std::uint8_t> flags = noise<std::uint8_t>(area);
  for (std::uint8_t& flag : flags) flag &= 0x80;
  const auto batch = upload(this->exec(), values, Extents{3, 21, 601});
  auto mask = upload(this->exec(), flags, Extents{21, 601});
  const auto chain = read(batch.view()) | where(mask.view()) | where(Positive{});

  std::vector<float> zeroed = values;
  Located<float> least{1e30f, -1};
  Index kept = 0;
  for (Index i = 0; i < 3 * area; ++i) {
    if (flags[i % area] == 0 || values[i] <= 0) {
      zeroed[i] = 0;
      continue;
    }
    ++kept;
    if (values[i] < least.key) least = {values[i], i};
  }
  EXPECT_EQ(reduce(this->exec(), chain, sum, argmin, count).get(),
            (Tuple{tree_sum(zeroed, 601), least, kept}));
  fill(this->exec(), mask.view(), 0);
  EXPECT_EQ(get<1>(reduce(this->exec(), chain, sum, argmin, count).get()).index, -1);
}

#ifdef __CUDACC__
struct Identity {
  ISOGRID_HD Index operator()(Index i) const { return i; }
};

TEST_F(OnGpu, AReductionCountsPastTwoToThe32) {
  const auto summary = [&](Index length) {
    return reduce(exec(), generate(length, Identity{}), argmax, count).get();
  };
  for (const Index length : {(Index{1} << 31) - 1, (Index{1} << 32) + 5})
    EXPECT_EQ(summary(length), (Tuple{Located<Index>{length - 1, length - 1}, length}));
}
#endif

ISOGRID_SUITE(Compact);

TYPED_TEST(Compact, KeepsWhatPassesInOrder) {
  for (const Extents<2> shape :
       {Extents{0, 5}, Extents{1, 1}, Extents{1, 1025}, Extents{701, 801}, Extents{3, 9000}}) {
    const std::vector<float> values = rough_floats(shape.count());
    std::vector<float> expected;
    std::ranges::copy_if(values, std::back_inserter(expected), Positive{});
    const auto input = upload(this->exec(), values, shape);
    for (const Index capacity : {shape.count(), shape.count() / 5}) {
      Buffer<float, 1> kept{this->exec(), {capacity + 1}};
      Buffer<int, 1> kept_count{this->exec(), {1}};
      fill(this->exec(), kept.view(), -1);
      compact(this->exec(), read(input.view()), Positive{}, kept.view().slice(0, 0, capacity),
              kept_count.view(), Overflow::keep_first);
      expected.resize(min(std::ssize(expected), capacity));
      EXPECT_EQ(download(this->exec(), kept_count.view())[0], std::ssize(expected));
      std::vector<float> padded = expected;
      padded.resize(capacity + 1, -1);
      EXPECT_TRUE(same_bits(download(this->exec(), kept.view()), padded)) << shape.count();
    }
  }
}

TYPED_TEST(Compact, MoreValuesThanRoomAreAnErrorByTheNextSync) {
  const auto& exec = this->exec();
  for (const Index passing : {100, 600'000}) {
    std::vector<float> values(passing + 1, 1);
    values[0] = -1;
    const auto input = upload(exec, values, Extents{1, passing + 1});
    Buffer<float, 1> kept{exec, {passing}};
    Buffer<int, 1> kept_count{exec, {1}};
    const auto compact_into = [&](Index capacity) {
      compact(exec, read(input.view()), Positive{}, kept.view().slice(0, 0, capacity), kept_count.view());
    };
    const std::string number = std::to_string(passing);
    EXPECT_TRUE(
        refuses<ShapeError>([&] { compact_into(10), exec.sync(); }, {number, "holds 10", "keep_first"}));
    EXPECT_TRUE(refuses<ShapeError>([&] { compact_into(passing - 1), exec.record().sync(); }, {number}));
    compact_into(passing);
    EXPECT_EQ(download(exec, kept_count.view())[0], passing);
  }
}

TYPED_TEST(Compact, BoxesFollowTheirScores) {
  std::vector<Rect> boxes(4);
  for (int i = 0; i < 4; ++i) boxes[i] = {.x = i, .y = 0, .width = 1, .height = 1};
  const auto all = upload(this->exec(), boxes);
  const auto scores = upload<float>(this->exec(), {-1, 2, 0, 3});
  Buffer<Rect, 1> kept{this->exec(), {4}};
  Buffer<Index, 1> kept_count{this->exec(), {1}};
  compact(this->exec(), read(all.view()) | where(read(scores.view()) | Positive{}), kept.view(),
          kept_count.view());
  EXPECT_EQ(download(this->exec(), kept_count.view())[0], 2);
  EXPECT_EQ(download(this->exec(), kept.view().slice(0, 0, 2)), (std::vector{boxes[1], boxes[3]}));
}

}  // namespace
}  // namespace isogrid::test
