#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

ISOGRID_SUITE(Memory);

TYPED_TEST(Memory, CopiesBetweenSlicesOfEveryAxis) {
  const auto& exec = this->exec();
  const auto values = noise<std::uint16_t>(3 * 4 * 5 * 6);
  const View<const std::uint16_t, 4> host{values.data(), {3, 4, 5, 6}};
  Buffer<std::uint16_t, 4> buffer{exec, {4, 4, 4, 4}};
  fill(exec, buffer.view(), 9);
  copy(exec, host.slice({1, 1, 2, 3}, {2, 3, 2, 3}), buffer.view().slice({2, 0, 1, 1}, {2, 3, 2, 3}));

  std::vector<std::uint16_t> expected(256, 9);
  const View<std::uint16_t, 4> at{expected.data(), {4, 4, 4, 4}};
  for (int i = 0; i < 36; ++i)
    at(2 + i / 18, i / 6 % 3, 1 + i / 3 % 2, 1 + i % 3) =
        host(1 + i / 18, 1 + i / 6 % 3, 2 + i / 3 % 2, 3 + i % 3);
  EXPECT_TRUE(same_bits(download(exec, buffer.view()), expected));
}

/// Fills 3 rows of `cols` elements at a byte offset, and checks every byte around them too.
template <class T>
void expect_fill(const Executor& exec, T value, Index cols, Index offset, Index padding) {
  const Index pitch = cols * Index{sizeof(T)} + padding;
  Bytes expected = noise<std::uint8_t>(offset + 3 * pitch);
  auto buffer = upload(exec, expected);
  fill(exec, View<T, 2>{static_cast<void*>(&buffer.view()(offset)), {3, cols}, Pitch{pitch}, exec.space()},
       value);
  for (Index i = 0; i < 3 * cols; ++i)
    std::memcpy(&expected[offset + i / cols * pitch + i % cols * sizeof(T)], &value, sizeof(T));
  EXPECT_TRUE(same_bits(download(exec, buffer.view()), expected)) << cols << " columns at byte " << offset;
}

TYPED_TEST(Memory, FillsAnyElementAtAnyAlignment) {
  for (const Index cols : {1, 16, 4099, 200'000})
    for (const auto& [offset, padding] : {std::pair{0, 0}, {0, 16}, {4, 8}, {1, 3}}) {
      expect_fill(this->exec(), std::uint8_t{7}, cols, offset, padding);
      expect_fill(this->exec(), 1.5f, cols, offset, padding);
      expect_fill(this->exec(), Vec<std::uint8_t, 3>{1, 2, 3}, cols, offset, padding);
      expect_fill(this->exec(), Vec<float, 3>{1, 2, 3}, cols, offset, padding);
    }
}

TYPED_TEST(Memory, FillsMoreRowsThanAGridIsHigh) {
  Buffer<int, 2> buffer{this->exec(), {70'000, 2}};
  fill(this->exec(), buffer.view(), 1);
  fill(this->exec(), buffer.view().slice(1, 1, 1), 2);
  EXPECT_TRUE(same_bits(download(this->exec(), buffer.view().slice(1, 0, 1)), std::vector(70'000, 1)));
  EXPECT_TRUE(same_bits(download(this->exec(), buffer.view().slice(1, 1, 1)), std::vector(70'000, 2)));
}

TYPED_TEST(Memory, EmptyBuffersAreOrdinary) {
  Buffer<float, 2> empty{this->exec(), {0, 5}};
  fill(this->exec(), empty.view(), 1);
  EXPECT_TRUE(download(this->exec(), empty.view()).empty());
  EXPECT_EQ(empty.extents(), (Extents{0, 5}));
}

TYPED_TEST(Memory, AMoveTakesTheMemoryAlong) {
  auto first = upload(this->exec(), std::vector{1, 2, 3});
  Buffer<int, 1> second{this->exec(), {9}};
  second = std::move(first);
  EXPECT_EQ(download(this->exec(), second.view()), (std::vector{1, 2, 3}));
  EXPECT_EQ(second.space(), this->exec().space());
}

TYPED_TEST(Memory, RefusesABadCopyAndWritesNothing) {
  const auto& exec = this->exec();
  auto buffer = upload(exec, std::vector{1, 2, 3, 4});
  const View<int, 1> all = buffer.view();
  EXPECT_TRUE(
      refuses<ShapeError>([&] { copy(exec, all.slice(0, 0, 1), all.slice(0, 2, 2)); }, {"is 1", "is 2"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { copy(exec, all.slice(0, 0, 3), all.slice(0, 1, 3)); }, {"overlap"}));
  EXPECT_EQ(download(exec, all), (std::vector{1, 2, 3, 4}));
}

TYPED_TEST(Memory, RefusesMemoryOutOfItsReach) {
  const auto& exec = this->exec();
  int values[2] = {1, 2};
  const View<int, 1> foreign{values, {2}, exec.space() == Space::host ? Space::device : Space::host};
  EXPECT_TRUE(refuses<SpaceError>([&] { fill(exec, foreign, 0); }, {"fill", "host memory", "device memory"}));
  EXPECT_EQ(values[0], 1);
}

TYPED_TEST(Memory, WorksAfterRunningOutOfMemory) {
  const auto too_much = [&] { return Buffer<double, 1>{this->exec(), {Index{1} << 47}}; };
  EXPECT_TRUE(refuses<OutOfMemory>(too_much, {"1125899906842624 bytes"}));
  auto buffer = upload(this->exec(), std::vector{5});
  EXPECT_EQ(download(this->exec(), buffer.view()), std::vector{5});
}

TYPED_TEST(Memory, TheHostReachesPinnedAndManagedBuffers) {
  const auto& exec = this->exec();
  for (const Space space : {Space::pinned, Space::managed}) {
    const auto allocate = [&] { return Buffer<int, 1>{exec, {100}, space}; };
    if (exec.space() == Space::host) {
      EXPECT_TRUE(refuses<SpaceError>(allocate, {to_string(space)}));
      continue;
    }
    auto buffer = allocate();
    fill(exec, buffer.view(), 42);
    exec.sync();
    EXPECT_EQ(download(Cpu{}, buffer.view()), std::vector(100, 42));
  }
}

TEST(EmulatorMemory, RefusesAViewThatRunsPastItsBuffer) {
  const Emulator exec;
  Buffer<int, 1> buffer{exec, {10}};
  const View<int, 2> too_long{buffer.view().data(), {2, 4}, Pitch{32}, Space::device};
  EXPECT_TRUE(refuses<ShapeError>([&] { fill(exec, too_long, 0); }, {"48 bytes", "after 40"}));
}

TEST(EmulatorMemory, IsRefusedInAViewThatWasLeftMarkedAsHost) {
  const Emulator exec;
  Buffer<int, 1> buffer = upload(exec, std::vector{1, 2});
  const View<int, 1> unmarked{buffer.view().data(), {2}};
  EXPECT_TRUE(refuses<SpaceError>([&] { fill(Cpu{}, unmarked, 0); }, {"host", "ig::Space::device"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { fill(exec, unmarked, 0); }, {"host", "ig::Space::device"}));
  EXPECT_EQ(download(exec, buffer.view()), (std::vector{1, 2}));
}

TEST_F(OnGpu, KeepsItsMemoryApartFromTheEmulators) {
  const Emulator emulator;
  Buffer<int, 1> real{exec(), {4}}, emulated{emulator, {4}};
  EXPECT_TRUE(refuses<SpaceError>([&] { fill(emulator, real.view(), 0); }, {"cuda", "emulator"}));
  EXPECT_TRUE(refuses<SpaceError>([&] { copy(exec(), real.view(), emulated.view()); }, {"cuda", "emulator"}));
}

}  // namespace
}  // namespace isogrid::test
