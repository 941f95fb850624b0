#include <array>
#include <memory>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

using Ints = std::vector<int>;

template <int Rank>
Ints contents(const Mirrored<int, Rank>& data, const Executor& exec) {
  const auto access = data.read(exec);
  return download(exec, access.view());
}

template <int Rank>
void set_all(Mirrored<int, Rank>& data, const Executor& exec, int value) {
  const auto access = data.write(exec);
  fill(exec, access.view(), value);
}

/// Sets the first row, and keeps the others.
template <int Rank>
void set_first(Mirrored<int, Rank>& data, const Executor& exec, int value) {
  const auto access = data.read_write(exec);
  fill(exec, access.view().slice(0, 0, 1), value);
}

// Nothing here launches, so the host compiler's file can cover Cuda too.
template <class Exec>
class Mirror : public On<Exec> {};
using AllExecutors = ::testing::Types<Cpu, Emulator, Cuda>;
TYPED_TEST_SUITE(Mirror, AllExecutors, ExecutorName);

template <class Exec>
class MirrorOnDevice : public On<Exec> {};
using Devices = ::testing::Types<Emulator, Cuda>;
TYPED_TEST_SUITE(MirrorOnDevice, Devices, ExecutorName);

TYPED_TEST(Mirror, UsedOnOneSideIsOneAllocationAndNoTransfer) {
  Mirrored<int, 2> data{{3, 5}};
  EXPECT_EQ(this->exec().counters(), Counters{});
  set_first(data, this->exec(), 1);
  set_all(data, this->exec(), 2);
  const auto access = data.read(this->exec());
  EXPECT_EQ(this->exec().counters(), Counters{.allocations = 1});
  EXPECT_EQ(download(this->exec(), access.view()), Ints(15, 2));
}

TYPED_TEST(Mirror, StartsAsZeros) {
  Mirrored<int, 2> data{{2, 2}};
  set_first(data, this->exec(), 7);
  EXPECT_EQ(contents(data, Cpu{}), (Ints{7, 7, 0, 0}));
}

TYPED_TEST(Mirror, RefusesAConflictAndStaysAsItWas) {
  const auto& exec = this->exec();
  Ints values{1, 2, 3};
  Mirrored data{values};
  {
    const auto first = data.read(exec), second = data.read(Cpu{});
    EXPECT_TRUE(refuses<AccessError>([&] { return data.write(exec); }, {"::write", "open for read"}));
    EXPECT_TRUE(refuses<AccessError>([&] { return data.read_write(Cpu{}); }, {"::read_write"}));
  }
  {
    const auto writing = data.read_write(exec);
    EXPECT_TRUE(refuses<AccessError>([&] { return data.read(exec); }, {"open for read_write"}));
    EXPECT_TRUE(refuses<AccessError>([&] { data.write_back(); }, {"write_back"}));
  }
  EXPECT_EQ(contents(data, Cpu{}), (Ints{1, 2, 3}));
}

TYPED_TEST(Mirror, MayBeEmptyOrMoved) {
  Mirrored<int, 2> empty{{0, 5}}, unset;
  set_all(empty, this->exec(), 1);
  EXPECT_TRUE(contents(empty, Cpu{}).empty());
  EXPECT_TRUE(contents(unset, this->exec()).empty());
  EXPECT_EQ(this->exec().counters(), Counters{});

  Mirrored<int, 2> data{{1, 2}};
  const auto access = data.write(this->exec());
  unset = std::move(data);
  EXPECT_TRUE(refuses<AccessError>([&] { return unset.read(Cpu{}); }, {"1 x 2"}));
  unset = {};
  fill(this->exec(), access.view(), 4);
  EXPECT_EQ(download(this->exec(), access.view()), Ints(2, 4));
}

TEST(Access, IsIndexedAsAViewIs) {
  Mirrored<int, 2> image({2, 3});
  const auto pixels = image.read_write(Cpu{});
  pixels(Coord{1, 2}) = 7;
  EXPECT_EQ(pixels(1, 2), 7);
  EXPECT_EQ(pixels[1][2], 7);
  EXPECT_EQ((Mirrored<int, 1>({image.size()}).size()), 6);
}

TYPED_TEST(Mirror, StaysUsableAfterRunningOutOfMemory) {
  Mirrored<double, 1> huge{{Index{1} << 47}};
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_TRUE(refuses<OutOfMemory>([&] { return huge.write(this->exec()); }, {"1125899906842624 bytes"}));
}

TYPED_TEST(MirrorOnDevice, WritesBackWhenAskedAndAtItsEnd) {
  Ints values{1, 2, 3};
  {
    Mirrored data{values};
    set_first(data, this->exec(), 8);
    EXPECT_EQ(values, (Ints{1, 2, 3}));
    data.write_back();
    EXPECT_EQ(values, (Ints{8, 2, 3}));
    set_first(data, this->exec(), 9);
  }
  EXPECT_EQ(values, (Ints{9, 2, 3}));
  EXPECT_EQ(this->exec().counters().uploads, 1);
  EXPECT_EQ(this->exec().counters().downloads, 2);
}

TYPED_TEST(MirrorOnDevice, WrapsConstantData) {
  static constexpr std::array<int, 2> table{4, 5};
  const Mirrored data{table};
  const auto access = data.read(this->exec());
  EXPECT_EQ(download(this->exec(), access.view()), (Ints{4, 5}));
}

TYPED_TEST(MirrorOnDevice, WrapsAPaddedArrayLongerThanItsStaging) {
  constexpr Index planes = 3, rows = 1000, cols = 3001;
  Ints values(planes * (rows + 1) * (cols + 2));
  std::iota(values.begin(), values.end(), 0);
  Ints expected = values;
  const auto inner = [](Ints& all) {
    return View<int, 3>{all.data(), {planes, rows + 1, cols + 2}}.slice({0, 1, 1}, {planes, rows, cols});
  };
  fill(Cpu{}, inner(expected).slice(0, 0, 1), -1);

  Mirrored data{inner(values)};
  set_first(data, this->exec(), -1);
  EXPECT_EQ(this->exec().counters().uploaded_bytes, planes * rows * cols * 4);
  EXPECT_TRUE(same_bits(contents(data, this->exec()), download(Cpu{}, inner(expected))));
  EXPECT_EQ(data.read(Cpu{})(2, 999, 3000), inner(expected)(2, 999, 3000));
  EXPECT_TRUE(same_bits(values, expected));
}

TYPED_TEST(MirrorOnDevice, RefusesToWrapDeviceMemory) {
  Buffer<int, 1> buffer{this->exec(), {4}};
  EXPECT_TRUE(refuses<SpaceError>([&] { return Mirrored{buffer.view()}; }, {"device memory"}));
}

TYPED_TEST(MirrorOnDevice, UploadsOnceForReadersOnManyThreadsAndStreams) {
  const Ints values(1000, 3);
  const Mirrored data{values};
  std::atomic<Index> uploads = 0;
  std::vector<std::jthread> threads(4);
  for (auto& thread : threads)
    thread = std::jthread{[&] {
      for (int round = 0; round < 20; ++round) {
        const TypeParam own;
        const auto access = data.read(own);
        EXPECT_EQ(download(own, access.view()), values);
        uploads += own.counters().uploads;
      }
    }};
  threads.clear();
  EXPECT_EQ(uploads, 1);
}

/// What a Mirrored should hold, and the transfers that it cannot do without. Side 0 is the host.
struct Model {
  Ints values;
  bool blank;
  std::array<bool, 3> current{true, blank, blank};
  Index uploads = 0, downloads = 0;

  void read(std::size_t side) {
    if (current.at(side)) return;
    if (!current[0]) ++downloads;
    if (side > 0) ++uploads;
    current[0] = current.at(side) = true;
  }

  void wrote(std::size_t side) {
    current = {};
    current.at(side) = true;
  }
};

/// Random accesses from the host, from two streams of the device under test, and from a second device where
/// there is one.
void expect_as_model(const std::vector<Executor>& executors, unsigned seed) {
  std::mt19937 random{seed};
  const std::size_t size = 1 + random() % 300;
  const bool borrows = seed % 2 == 0;
  Ints borrowed(size, 5);
  Model model{.values = Ints(size, borrows ? 5 : 0), .blank = !borrows};
  auto data = borrows ? Mirrored{borrowed} : Mirrored<int, 1>{{size}};
  const auto total = [&](Index Counters::* field) {
    Index sum = 0;
    for (const Executor& exec : executors) sum += exec.counters().*field;
    return sum;
  };

  for (int step = 1; step <= 60; ++step) {
    const Executor& exec = executors[random() % executors.size()];
    const std::size_t side = exec.space() == Space::host ? 0 : 1 + std::size_t{exec.name() == "cuda"};
    ASSERT_EQ(data.is_current(exec), model.current.at(side));
    const Index uploads = total(&Counters::uploads) - model.uploads;
    const Index downloads = total(&Counters::downloads) - model.downloads;
    const auto kind = random() % 3;
    if (kind == 0) {
      model.read(side);
      ASSERT_EQ(contents(data, exec), model.values) << "seed " << seed << ", step " << step;
      model.downloads += Index{side > 0};  // The test's own look at the device.
    } else if (kind == 1) {
      set_all(data, exec, step);
      model.values.assign(size, step);
      model.wrote(side);
    } else {
      model.read(side);
      set_first(data, exec, step);
      model.values[0] = step;
      model.wrote(side);
    }
    ASSERT_EQ(total(&Counters::uploads) - uploads, model.uploads) << "seed " << seed << ", step " << step;
    ASSERT_EQ(total(&Counters::downloads) - downloads, model.downloads)
        << "seed " << seed << ", step " << step;
    ASSERT_EQ(executor_for(data), exec);
  }
  data = {};
  EXPECT_EQ(borrowed, borrows ? model.values : Ints(size, 5)) << "seed " << seed;
}

TYPED_TEST(MirrorOnDevice, FollowsAModelWithNoNeedlessCopy) {
  const std::vector<Executor> executors{Cpu{}, Cpu{1}, this->exec(), TypeParam{}, Emulator{}};
  for (unsigned seed = 0; seed < 100; ++seed) expect_as_model(executors, seed);
}

}  // namespace
}  // namespace isogrid::test
