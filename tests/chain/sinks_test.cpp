#include <cstdint>
#include <vector>

#include "chain/fixtures.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Sinks);

struct AddToCell {
  View<float, 2> cells;

  ISOGRID_HD void operator()(Index, Index row, Index col, Float3 value) const { cells(row, col) += value[1]; }
};

TYPED_TEST(Sinks, OneChainFeedsSeveral) {
  const auto& exec = this->exec();
  const Extents extents{5, 603};
  const auto pixels = noise<Float3>(extents.count());
  const Placed<Float3> input{exec, pixels, extents};
  Placed<Half> red{exec, extents, {1, 3}}, green{exec, extents}, blue{exec, extents, {2, 0}};
  Placed<std::int8_t> quantized{exec, extents};
  auto cells = upload(exec, std::vector<float>(pixels.size(), 0), extents);

  transform(exec, read(input.view()),
            to_all(write_planes(red.view(), green.view(), blue.view()),
                   through(grey, through(quantize<std::int8_t>(0.75f, -128), write(quantized.view()))),
                   consume(AddToCell{cells.view()})));

  const std::vector<Half> reds = red.take(), greens = green.take(), blues = blue.take();
  const std::vector<std::int8_t> levels = quantized.take();
  const std::vector<float> sums = download(exec, cells.view());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    ASSERT_EQ((Float3{reds[i], greens[i], blues[i]}), cast<float>(cast<Half>(pixels[i])));
    ASSERT_EQ(levels[i], quantize<std::int8_t>(0.75f, -128)(grey(pixels[i])));
    ASSERT_EQ(sums[i], pixels[i][1]);
  }
}

TYPED_TEST(Sinks, ARingHoldsTheLastFramesOldestFirst) {
  const auto& exec = this->exec();
  FrameRing<BFloat16> ring{exec, 3, {1, 1, 2}};
  const auto push = [&](const std::vector<float>& frame) {
    const Placed<float> input{exec, frame, {1, frame.size()}};
    transform(exec, read(input.view()), ring.next());
    const std::vector<BFloat16> frames = download(exec, ring.frames());
    return std::vector<float>{frames.begin(), frames.end()};
  };
  EXPECT_EQ(push({1, 2}), (std::vector<float>{0, 0, 0, 0, 1, 2}));
  EXPECT_TRUE(refuses<ShapeError>([&] { push({9, 9, 9}); }, {"1 x 1 x 3", "1 x 1 x 2"}));
  push({3, 4});
  EXPECT_EQ(push({5, 6}), (std::vector<float>{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(push({7, 8}), (std::vector<float>{3, 4, 5, 6, 7, 8}));
  EXPECT_TRUE(ring.frames().contiguous());
}

}  // namespace
}  // namespace isogrid::test
