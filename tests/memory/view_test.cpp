#include <cstdint>
#include <numeric>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

using Bgr = Vec<std::uint8_t, 3>;

std::vector<int> counting(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(View, IndexesRowMajorThroughThePitch) {
  auto values = counting(40);
  const View<int, 2> view{values.data(), {4, 6}, Pitch{10 * sizeof(int)}};
  EXPECT_EQ(view(2, 3), 23);
  EXPECT_EQ(view(Coord{3, 5}), 35);
  EXPECT_EQ(view[1][4], 14);
  EXPECT_EQ(view.size(), 24);
  EXPECT_EQ(view.pitch().bytes, 40);
  EXPECT_FALSE(view.contiguous());
}

TEST(View, TakesAPointerToChannelsOrToVoid) {
  std::uint8_t bytes[6] = {1, 2, 3, 4, 5, 6};
  EXPECT_EQ((View<const Bgr, 2>{bytes, {1, 2}}(0, 1)), (Bgr{4, 5, 6}));
  EXPECT_EQ((View<Bgr, 1>{static_cast<void*>(bytes), {2}}(0)), (Bgr{1, 2, 3}));
  static_assert(!std::is_constructible_v<View<Bgr, 1>, const Bgr*, Extents<1>>);
  static_assert(!std::is_constructible_v<View<Bgr, 1>, float*, Extents<1>>);
  static_assert(!std::is_convertible_v<View<const int, 1>, View<int, 1>>);
}

TEST(View, SlicesShareMemory) {
  auto values = counting(60);
  const View<int, 3> batch{values.data(), {3, 4, 5}};
  EXPECT_EQ(batch.slice(0, 1, 2)(0, 0, 0), 20);
  EXPECT_EQ(batch.slice({1, 2, 3}, {2, 2, 2})(1, 1, 1), 59);
  const View<const int, 3> boxes = batch.slice({.x = 1, .y = 2, .width = 3, .height = 2});
  EXPECT_EQ(boxes.extents(), (Extents{3, 2, 3}));
  EXPECT_EQ(&boxes[2](1, 0), &values[56]);
  EXPECT_TRUE(batch.slice(2, 5, 0).empty());
}

TEST(View, RefusesASliceOutsideIt) {
  auto values = counting(20);
  const View<int, 2> view{values.data(), {4, 5}};
  EXPECT_TRUE(refuses<ShapeError>([&] { view.slice(1, 3, 3); }, {"slice", "axis 1", "4 x 5"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view.slice(2, 0, 1); }, {"axis 2"}));
  EXPECT_TRUE(
      refuses<ShapeError>([&] { view.slice({.x = -1, .y = 0, .width = 1, .height = 1}); }, {"from -1"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view.slice({.x = 3, .y = 1, .width = 3, .height = 2}); }, {"4 x 5"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view.slice({1, 3}, {2, 3}); }, {"4 x 5"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view[4]; }, {"from 4"}));
}

TEST(View, ReshapesOnlyWithoutPadding) {
  auto values = counting(24);
  const View<int, 2> view{values.data(), {4, 6}};
  EXPECT_EQ(view.reshape(Extents{2, 3, 4})(1, 2, 3), 23);
  EXPECT_EQ(view.slice(0, 1, 1).slice(1, 2, 4).reshape(Extents{2, 2})(1, 0), 10);
  EXPECT_TRUE(refuses<ShapeError>([&] { view.reshape(Extents{25}); }, {"4 x 6", "25"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view.slice(1, 0, 3).reshape(Extents{12}); }, {"padding"}));
}

TEST(View, RefusesABadLayout) {
  Bgr pixels[8]{};
  EXPECT_TRUE(
      refuses<ShapeError>([&] { return View<Bgr, 2>{pixels, {2, 4}, Pitch{4}}; }, {"pitch of 4", "12"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { return View<Bgr, 2>{nullptr, {2, 4}}; }, {"null"}));
  EXPECT_TRUE((View<Bgr, 2>{nullptr, {0, 5}}.empty()));
}

TEST(Braces, TakeAnyIntegerTypeAndCheckItsRange) {
  const std::size_t size = 7;
  const Index huge = Index{1} << 40;
  EXPECT_EQ((Extents{size, short{2}, 3U}.count()), 42);
  EXPECT_EQ((Rect{.x = size, .y = Index{-2}, .width = 3U, .height = 4}), (Rect{7, -2, 3, 4}));
  EXPECT_EQ(Dim3{size}, (Dim3{7, 1, 1}));
  EXPECT_TRUE(refuses<ShapeError>([] { return Extents{3, -1}; }, {"extent", "-1"}));
  EXPECT_TRUE(refuses<ShapeError>([] { return Extents{~std::size_t{0}}; }, {"18446744073709551615"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { return Extents{huge, huge}; }, {"2^48"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { return Size{.width = huge, .height = 1}; }, {"1099511627776"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { return Dim3{1, huge}; }, {"y of a Dim3"}));
}

TEST(Braces, TakeAnyIntegerTypeForThreadsSeedsAndSharedBytes) {
  // Not constants, which braces would let pass.
  std::size_t threads = 3;
  int number = 48;
  EXPECT_EQ(Cpu{threads}.threads(), 3);
  EXPECT_EQ((Cpu{threads, InstructionSet::baseline}.threads()), 3);
  EXPECT_TRUE(refuses<ShapeError>([&] { return Cpu{threads << 32U}; }, {"Cpu", "12884901888"}));
  static_assert(requires { Emulator{ThreadOrder::shuffled, number}; });
  EXPECT_EQ(Grid{.dynamic_shared_bytes = number}.dynamic_shared_bytes, 48U);
  EXPECT_TRUE(refuses<ShapeError>([&] { return Schedule{.dynamic_shared_bytes = -number}; },
                                  {"dynamic_shared_bytes", "-48"}));
}

TEST(Braces, GiveTheRankOfAViewAndOfAReshape) {
  auto values = counting(24);
  const View view{values.data(), {values.size() / 6, 6}};
  EXPECT_EQ(view(3, 5), 23);
  EXPECT_EQ(view.reshape({2, std::size_t{3}, 4}).extents(), (Extents{2, 3, 4}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view.reshape({-2, -12}); }, {"extent", "-2"}));
}

TEST(Rect, FieldsCountUpAndDown) {
  Rect box{.x = 1, .y = 1, .width = 5, .height = 5};
  EXPECT_EQ((std::vector<int>{box.x++, ++box.y, box.width--, --box.height}), (std::vector{1, 2, 5, 4}));
  EXPECT_EQ(box, (Rect{2, 2, 4, 4}));
}

TEST(Overlap, AgreesWithTheElementsOfEveryPairOfBoxes) {
  auto values = counting(20);
  const View<int, 2> image{values.data(), {4, 5}};
  std::vector<Rect> boxes;
  for (int i = 0; i < 4 * 5 * 4 * 5; ++i) {
    const Rect box{.x = i % 5, .y = i / 5 % 4, .width = 1 + i / 20 % 5, .height = 1 + i / 100};
    if (box.x + box.width <= 5 && box.y + box.height <= 4) boxes.push_back(box);
  }
  for (const Rect& a : boxes)
    for (const Rect& b : boxes) {
      const bool meet =
          a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      ASSERT_EQ(detail::overlap(detail::region_of(image.slice(a)), detail::region_of(image.slice(b))), meet);
    }
}

template <class B>
concept HasView = requires(B&& buffer) { std::forward<B>(buffer).view(); };
static_assert(HasView<Buffer<int, 1>&> && HasView<const Buffer<int, 1>&> && !HasView<Buffer<int, 1>>);

}  // namespace
}  // namespace isogrid::test
