#include <sys/mman.h>

#include <limits>
#include <vector>

#include "chain/fixtures.hpp"

namespace isogrid::test {
namespace {

class ChainRefuses : public ::testing::Test {
 public:
  Emulator exec;
  Buffer<float, 3> input{exec, {2, 4, 4}}, output{exec, {2, 4, 4}};
  std::vector<Rect> unequal{{0, 0, 4, 4}, {0, 0, 3, 4}};
};

TEST_F(ChainRefuses, ABoxWithNoArea) {
  EXPECT_TRUE(refuses<ShapeError>([] { crop({.x = 1, .y = 1, .width = 0, .height = 5}); },
                                  {"crop", "0 wide and 5 high"}));
  unequal[1].height = -2;
  EXPECT_TRUE(refuses<ShapeError>([&] { crop(unequal); }, {"box 1", "-2 high"}));
}

TEST_F(ChainRefuses, AListThatDoesNotFitTheBatch) {
  unequal.push_back(unequal[0]);
  EXPECT_TRUE(
      refuses<ShapeError>([&] { return read(input.view()) | crop(unequal); }, {"3 boxes", "2 images"}));
}

TEST_F(ChainRefuses, ImagesOfSeveralSizesAtTheSink) {
  const auto into_output = [&](const auto& boxes) {
    transform(exec, read(input.view()) | crop(boxes), write(output.view()));
  };
  auto on_device = upload(exec, unequal);
  EXPECT_TRUE(refuses<ShapeError>([&] { into_output(unequal); }, {"box 1 is 3 wide", "resize"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { into_output(on_device.view()); }, {"in a view", "resize"}));
}

TEST_F(ChainRefuses, BoxesInTheWrongMemory) {
  const auto chain =
      read(input.view()) | crop(View<Rect, 1>{unequal.data(), {2}}) | resize({.width = 4, .height = 4});
  EXPECT_TRUE(
      refuses<SpaceError>([&] { transform(exec, chain, write(output.view())); }, {"list", "host memory"}));
}

TEST_F(ChainRefuses, GeometryInPlace) {
  const auto chain = read(input.view()) | crop({.x = 1, .y = 0, .width = 4, .height = 4});
  EXPECT_TRUE(refuses<SpaceError>([&] { transform(exec, chain, write(input.view())); }, {"overlaps"}));
}

TEST_F(ChainRefuses, AResizeFromOrToNothingSensible) {
  EXPECT_TRUE(refuses<ShapeError>([] { resize({.width = -1, .height = 2}); }, {"resize", "-1"}));
  EXPECT_TRUE(
      refuses<ShapeError>([&] { return read(input.view().slice(1, 0, 0)) | resize({2, 2}); }, {"0 x 4"}));
  const View<float, 1> endless{input.view().data(), {Index{1} << 31}};
  EXPECT_TRUE(refuses<ShapeError>([&] { return read(endless) | resize({2, 2}); }, {"2147483648", "limit"}));
}

TEST_F(ChainRefuses, ADeviationThatCannotDivide) {
  EXPECT_TRUE(refuses<ValueError>([] { normalize({1, 2, 3}, {1, 0, 1}); }, {"normalize", "deviation of 0"}));
  EXPECT_TRUE(refuses<ValueError>([] { normalize(0, std::numeric_limits<float>::quiet_NaN()); }, {"nan"}));
}

/// Each row ends, or starts, at a page that cannot be read: one stray byte is a crash.
TEST(ChainOnCpu, ReadsNothingOutsideTheRows) {
  constexpr int page = 65'536, rows = 3;
  auto* const pages = static_cast<std::byte*>(
      mmap(nullptr, (2 * rows + 1) * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (int row = 0; row < rows; ++row)
    ASSERT_EQ(mprotect(pages + (2 * row + 1) * page, page, PROT_READ | PROT_WRITE), 0);

  for (const auto set :
       {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512, InstructionSet::avx512_vbmi})
    for (const int cols : {1, 2, 21, 64, 700})
      for (const int start : {page, 2 * page - 3 * cols})
        for (const int width : {3, 50, 800}) {
          if (!supported(set)) continue;
          const Cpu exec{1, set};
          const View<Bgr, 2> image{static_cast<void*>(pages + start), {rows, cols}, Pitch{2 * page}};
          fill(exec, image, {1, 2, 3});
          EXPECT_TRUE(same_bits(run(exec, read(image) | resize({width, 2})),
                                std::vector(2 * width, Float3{1, 2, 3})));
          EXPECT_TRUE(same_bits(run(exec, read(image) | swap_rb), std::vector(rows * cols, Bgr{3, 2, 1})));
        }
  munmap(pages, (2 * rows + 1) * page);
}

}  // namespace
}  // namespace isogrid::test
