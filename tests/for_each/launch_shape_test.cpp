#include <climits>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

/// Notes the block and the thread that handle an element.
struct Sign {
  ISOGRID_HD void operator()(Thread& t, Vec<int, 2>& record) const {
    record = {detail::rank_of(t.block_idx(), t.grid_dim()), t.block().rank()};
  }
};

/// With a column of padding, so that the rows stay apart.
template <class Exec, class F, class How>
std::vector<Vec<int, 2>> record_on(const Exec& exec, Extents<2> extents, F sign, const How& how,
                                   Grid* shape = nullptr) {
  Buffer<Vec<int, 2>, 2> buffer{exec, {extents[0], extents[1] + 1}};
  fill(exec, buffer.view(), {-1, -1});
  const auto records = buffer.view().slice(1, 0, extents[1]);
  if (shape) *shape = launch_shape(exec, records, sign, how);
  for_each(exec, records, sign, how);
  return download(exec, records);
}

ISOGRID_SUITE(LaunchShape);

TYPED_TEST(LaunchShape, IsTheShapeThatRuns) {
  for (const Schedule& schedule : {Schedule{}, Schedule{.threads = {32, 8}},
                                   Schedule{.blocks = {2, 900}, .threads = {7, 3}, .warn = false}}) {
    Grid shape;
    const auto records = record_on(this->exec(), {50, 700}, Sign{}, schedule, &shape);
    std::vector<Vec<int, 2>> expected;
    const Dim3 blocks = shape.blocks, threads = shape.threads;
    for (int y = 0; y < 50; ++y)
      for (int x = 0; x < 700; ++x)
        expected.push_back({y / threads.y % blocks.y * blocks.x + x / threads.x % blocks.x,
                            y % threads.y * threads.x + x % threads.x});
    EXPECT_TRUE(same_bits(records, expected));
  }
}

struct Idle {
  ISOGRID_HD void operator()(Index) const {}
};

struct Bounded : Idle {
  static constexpr int max_threads = 96;
};

TYPED_TEST(LaunchShape, KeepsWhatIsFixedAndCutsWhatIsSpare) {
  const auto& exec = this->exec();
  EXPECT_EQ(launch_shape(exec, 1000, Bounded{}, {.threads = 64}), (Grid{16, 64}));
  EXPECT_EQ(launch_shape(exec, 1000, Bounded{}, Grid{3, 64}), (Grid{3, 64}));
  EXPECT_EQ(launch_shape(exec, 1000, Bounded{}, Grid{{300, 2}, 64}), (Grid{16, 64}));
  EXPECT_EQ(launch_shape(exec, 1000, Bounded{}, sequential), (Grid{1, 1}));
  EXPECT_EQ(launch_shape(exec, 1000, Bounded{}), (Grid{11, 96}));
}

TEST(EmulatedShape, FillsAnH100WithWholeWaves) {
  constexpr int wave = 132 * 16;
  const auto shape = [](Index count) { return launch_shape(Emulator{}, count, Idle{}); };
  EXPECT_EQ(shape(128'000), (Grid{1000, 128}));
  EXPECT_EQ(shape(1 << 21), (Grid{wave, 128}));
  EXPECT_EQ(shape(1 << 24), (Grid{15 * wave, 128}));
}

TEST(Occupancy, IsLookedUpOnce) {
  static detail::OccupancyCache cache;
  static int look_ups = 0;
  for (const int threads : {32, 64, 32, 64})
    EXPECT_EQ(
        cache.get(0, {.threads = threads}, [&] { return detail::Occupancy{threads, ++look_ups}; }).threads,
        threads);
  EXPECT_EQ(look_ups, 2);
}

TEST(IndexWidth, IsAnIntWhileCountPlusStrideFits) {
  EXPECT_TRUE(detail::fits_int({INT_MAX - 1024, 1, 1}, {4, 256}));
  EXPECT_FALSE(detail::fits_int({INT_MAX - 1023, 1, 1}, {4, 256}));
  EXPECT_FALSE(detail::fits_int({1, 1, INT_MAX}, {}));
}

#ifdef __CUDACC__

/// `Sign` with so many live values that a GPU holds fewer of its threads.
struct SignSlowly {
  ISOGRID_HD void operator()(Thread& t, Vec<int, 2>& record) const {
    if (record[0] > 0) {
      constexpr int count = 96;
      volatile int* const source = &record[1];
      int values[count];
      ISOGRID_UNROLL
      for (int i = 0; i < count; ++i) values[i] = *source + i;
      ISOGRID_UNROLL
      for (int i = 0; i < count; ++i) *source = values[count - 1 - i];
    }
    Sign{}(t, record);
  }
};

bool is_h100(const Cuda& exec) {
  cudaDeviceProp gpu{};
  detail::check_cuda(cudaGetDeviceProperties(&gpu, exec.device()), "is_h100");
  return gpu.major == 9 && gpu.multiProcessorCount == 132;
}

constexpr Extents<2> recorded[] = {{1, 1},      {1, 1000},       {1080, 1920},
                                   {70'000, 3}, {1, 20'000'003}, {4500, 4500}};

TEST_F(OnGpu, TheEmulatorChoosesAnH100sShapes) {
  if (!is_h100(exec())) GTEST_SKIP() << "this GPU is no H100";
  for (const Schedule& schedule :
       {Schedule{}, Schedule{.threads = 32}, Schedule{.threads = {33, 5}},
        Schedule{.dynamic_shared_bytes = 28'161}, Schedule{.dynamic_shared_bytes = 100'000}})
    for (const Extents<2> extents : recorded) {
      int nowhere = 0;
      const View<Vec<int, 2>, 2> work{&nowhere, extents, Pitch{extents[1] * 8 + 8}, Space::managed};
      EXPECT_EQ(launch_shape(Emulator{}, work, Sign{}, schedule),
                launch_shape(exec(), work, Sign{}, schedule));
    }
  for (const Extents<2> extents : recorded)
    EXPECT_TRUE(same_bits(record_on(Emulator{}, extents, Sign{}, Schedule{}),
                          record_on(exec(), extents, Sign{}, Schedule{})));
}

TEST_F(OnGpu, TheEmulatorRepeatsAShapeFromTheGpu) {
  int other_shapes = 0;
  for (const Extents<2> extents : recorded) {
    Grid on_gpu, unaided;
    const auto records = record_on(exec(), extents, SignSlowly{}, Schedule{}, &on_gpu);
    EXPECT_TRUE(
        same_bits(record_on(Emulator{ThreadOrder::shuffled, 5}, extents, SignSlowly{}, on_gpu), records));
    record_on(Emulator{}, extents, Sign{}, Schedule{}, &unaided);
    other_shapes += on_gpu != unaided ? 1 : 0;
  }
  EXPECT_GT(other_shapes, 0) << "the kernel's registers should have changed its shape";
}

struct NoteThread {
  View<int, 2> threads;
  ISOGRID_HD void operator()(Thread& t, int row, int col) const { threads(row, col) = t.block().rank(); }
};

TEST_F(OnGpu, TheManualsWayToRepeatAShape) {
  const Cuda& cuda = exec();
  const Emulator emulator;
  const Extents extents{300, 50};
  Buffer<int, 2> threads{cuda, extents, Space::managed};
  const NoteThread f{threads.view()};
  for_each(cuda, extents, f);
  const auto on_gpu = download(cuda, threads.view());
  fill(cuda, threads.view(), -1);
  cuda.sync();
#include "for_each/repeating.inc"
  emulator.sync();
  EXPECT_EQ(download(cuda, threads.view()), on_gpu);
}

#endif

}  // namespace
}  // namespace isogrid::test
