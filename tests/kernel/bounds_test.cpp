// Built with isogrid::debug.
#include "kernel/results.hpp"

namespace isogrid::test {
namespace {

ISOGRID_SUITE(Bounds);

TEST(HostBounds, EveryWayOfIndexingIsChecked) {
  std::vector<int> values = count_up(12);
  const View<int, 2> view{values.data(), {3, 4}};
  EXPECT_EQ(view(2, 3), 11);
  EXPECT_TRUE(refuses<ShapeError>([&] { view(0, 4); }, {"index (0, 4)", "3 x 4"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view(Coord{-1, 0}); }, {"index (-1, 0)", "3 x 4"}));
  EXPECT_TRUE(refuses<ShapeError>([&] { view[1][4]; }, {"index (4)", "extents of 4"}));
}

TYPED_TEST(Bounds, TheMessageNamesIndexExtentsBlockAndThread) {
  Buffer<int, 2> buffer{this->exec(), {4, 15}};
  const auto touch = [view = buffer.view()](Dim3 block, Dim3 thread) {
    if (block.y == 1 && thread.y == 1) view(2 * block.y + thread.y, 8 * block.x + thread.x) = 1;
  };
  const auto expect_message = [&](const auto& kernel) {
    EXPECT_TRUE(refuses<ShapeError>([&] { launch(this->exec(), {{2, 2}, {8, 2}}, kernel); },
                                    {"index (3, 15)", "4 x 15", "block (1, 1, 0), thread (7, 1, 0)"}));
  };
  expect_message([&](Thread& t) { touch(t.block_idx(), t.thread_idx()); });
  expect_message([&](Block& b) {
    b.each_thread([](Dim3) {});
    b.each_thread([&](Dim3 t) { touch(b.block_idx(), t); });
  });
}

}  // namespace
}  // namespace isogrid::test
