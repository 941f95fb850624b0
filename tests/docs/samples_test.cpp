// Each test declares what a sample of the manual takes for granted, includes it, and checks what it did.
#include <gmock/gmock.h>

#include <cassert>
#include <cstdint>
#include <functional>
#include <iostream>
#include <list>
#include <memory_resource>
#include <vector>

#include "support/support.hpp"

#ifdef WITH_OPENCV_AND_DLPACK
#include "isogrid/interop/dlpack.hpp"
#include "isogrid/interop/opencv.hpp"

namespace cv {
namespace {
/// Spares the tests OpenCV's codecs.
Mat imread(const char*) { return {4, 6, CV_8UC3, Scalar{1, 2, 3}}; }
}  // namespace
}  // namespace cv
#endif

#ifdef WITH_MPI
#include "isogrid/interop/mpi.hpp"
#endif

// These two are written for the library's own headers.
#include "CONTRIBUTING/operation.inc"
#include "CONTRIBUTING/pattern.inc"

// Outside the library's namespace, where a sample that forgets an `ig::` does not compile.
namespace {

using Bgr = ig::Vec<std::uint8_t, 3>;
using Float3 = ig::Vec<float, 3>;
using ::testing::Each;
using ::testing::ElementsAre;

/// Gives samples an executor, and managed memory, which the tests can read and write directly.
class Samples : public ::testing::Test {
 protected:
  template <class T, int Rank>
  ig::View<T, Rank> filled(ig::Extents<Rank> extents, const T& value) {
    auto& bytes = memory_.emplace_back(exec, ig::Extents{extents.count() * sizeof(T)}, ig::Space::managed);
    const ig::View<T, Rank> view{static_cast<void*>(bytes.view().data()), extents, ig::Space::managed};
    ig::fill(exec, view, value);
    exec.sync();
    return view;
  }

  template <class T>
  ig::View<T, 1> listed(std::initializer_list<T> values) {
    const auto view = filled(ig::Extents{values.size()}, T{});
    std::ranges::copy(values, view.data());
    return view;
  }

  template <class T, int Rank>
  auto values(ig::View<T, Rank> view) const {
    return ig::test::download(exec, view);
  }

  const ig::Emulator exec;
  /// What stands in for a GPU.
  const ig::Emulator& cuda = exec;
  const ig::Cpu cpu;
  const Float3 mean{10, 10, 10}, stddev{2, 2, 2};
  const ig::Rect box{.x = 1, .y = 1, .width = 5, .height = 3};

 private:
  std::list<ig::Buffer<std::byte, 1>> memory_;
};

TEST_F(Samples, Readme) {
  const std::vector<Bgr> decoded(1080 * 1920, Bgr{0, 1, 100});
  const void* const pixels = decoded.data();
  const int bytes_per_row = 1920 * 3;
  const std::vector boxes{box};
#include "README/crops.inc"
  EXPECT_NEAR(tensor.view()(0, 0, 9, 9), (63.0957 - 10) / 2, 1e-3);
  EXPECT_EQ(tensor.view()(0, 2, 9, 9), -5);
}

TEST_F(Samples, QuickReference) {
  std::vector<Bgr> decoded(48 * 64, Bgr{100, 100, 100});
  void* const pixels = decoded.data();
  const int bytes_per_row = 64 * 3;
  const auto image = filled(ig::Extents{4, 32}, -1.0f);
  const auto row_means = filled(ig::Extents{4}, -1.0f), kept = filled(ig::Extents{128}, -1.0f);
  const auto kept_count = listed({0});
#include "quick-reference/memory.inc"
  EXPECT_EQ(values(frame)[0], Bgr{});
#include "quick-reference/chains.inc"
  exec.sync();
  EXPECT_EQ(total, 124 * 100);
  EXPECT_EQ(top.index, 4);
  EXPECT_THAT(values(row_means), ElementsAre(87.5f, 100, 100, 100));
  EXPECT_EQ(kept_count(0), 124);
#include "quick-reference/kernels.inc"
  exec.sync();
  EXPECT_EQ(image(3, 31), 32 * 100 + 31 * 16);
}

TEST_F(Samples, ASizeForEachImage) {
  const std::vector photos{filled(ig::Extents{3, 4}, Bgr{}), filled(ig::Extents{6, 3}, Bgr{})};
#include "chains/sizes.inc"
  EXPECT_EQ(ig::extents_of<3>(for_resnet), (ig::Extents{2, 224, 224}));
  EXPECT_EQ(ig::extents_of<3>(for_detr), (ig::Extents{2, 1333, 1066}));
}

TEST_F(Samples, Augmentation) {
  const std::vector photos{filled(ig::Extents{40, 60}, Bgr{9, 9, 9}),
                           filled(ig::Extents{50, 30}, Bgr{9, 9, 9})};
  const std::uint64_t seed = 7;
  const ig::Index first_item = 100;
  const ig::Detection label{0, 0, 60, 40};
#include "augmentation/train.inc"
  EXPECT_NEAR(ig::reduce(exec, chain, ig::mean).get()[1], 9, 0.05);
  EXPECT_THAT((std::vector{moved.left, moved.top, moved.right, moved.bottom}),
              testing::Pointwise(testing::FloatNear(1e-3f), std::vector<float>{0, 0, 224, 224}));
}

TEST_F(Samples, WholeArrays) {
  const auto image = filled(ig::Extents{2, 3}, std::uint8_t{7});
  const auto scores = listed({0.2f, 0.9f, 0.5f});
  const auto boxes = listed<ig::Detection>({{0, 0, 9, 9}, {1, 0, 9, 9}, {20, 0, 29, 9}});
  ig::Buffer<int, 2> sums{exec, {2, 3}};
  ig::Buffer<float, 1> best{exec, {2}};
  ig::Buffer<int, 1> counts{exec, {2}}, places{exec, {2}}, kept{exec, {2}}, kept_count{exec, {1}};
#include "arrays/calls.inc"
  EXPECT_THAT(values(sums.view()), ElementsAre(7, 14, 21, 7, 14, 21));
  EXPECT_THAT(values(counts.view()), ElementsAre(6, 0));
  EXPECT_THAT(values(places.view()), ElementsAre(1, 2));
  EXPECT_THAT(values(kept.view()), ElementsAre(1, 2));
}

TEST_F(Samples, ChainOfCrops) {
  const auto frame = filled(ig::Extents{8, 8}, Bgr{10, 20, 30});
  ig::Buffer<float, 4> tensor{exec, {1, 3, 224, 224}};
  const std::vector boxes{box};
#include "chains/crops.inc"
  EXPECT_THAT(values(tensor.view()[0][0]), Each(10));
}

TEST_F(Samples, PointOperations) {
  const auto frame = filled(ig::Extents{1, 2}, Bgr{210, 220, 230});
  const auto previous = filled(ig::Extents{1, 2}, Bgr{220, 220, 220});
  const auto two_frames = filled(ig::Extents{2, 1, 1}, 10.0f);
  frame(0, 1) = {1, 2, 3};
#include "chains/point_operations.inc"
  EXPECT_EQ(ig::reduce(exec, bright, ig::max).get(), frame(0, 0));
  EXPECT_EQ(ig::reduce(exec, bright, ig::min).get(), Bgr{});
  EXPECT_EQ(ig::reduce(exec, change, ig::max).get(), (ig::Vec{-10, 0, 10}));
  EXPECT_EQ(ig::reduce(exec, evened, ig::sum).get(), 8 + 11);
}

TEST_F(Samples, ChainsSideBySide) {
  const auto frame = filled(ig::Extents{4, 4}, 7.0f);
  const auto thumbnails = ig::read(frame) | ig::resize({.width = 2, .height = 2});
  const auto edges = ig::read(frame) | ig::sobel_x();
  ig::Buffer<float, 2> small{exec, {2, 2}}, mask{exec, {4, 4}};
#include "chains/side_by_side.inc"
  EXPECT_THAT(values(small.view()), Each(7));
  EXPECT_THAT(values(mask.view()), Each(0));
}

TEST_F(Samples, AnOperation) {
  const auto frame = filled(ig::Extents{2, 2}, Bgr{0, 0, 100});
#include "operations/luma.inc"
  EXPECT_FLOAT_EQ(ig::reduce(cpu, chain, ig::max).get(), 29.9f);
}

TEST_F(Samples, KindsOfExecutor) {
  CUstream_st* const stream = nullptr;
  const auto sample = [&] {
#include "executors/kinds.inc"
    EXPECT_EQ(one_core.threads(), 1);
    EXPECT_EQ(callers.stream(), stream);
  };
  if (ig::Cuda::available())
    sample();
  else
    EXPECT_THROW(sample(), ig::DeviceError);
}

TEST_F(Samples, ChoosingAnExecutor) {
  struct Clear {
    void operator()(float& value) const { value = 0; }
  };
  const char* const argv[] = {"program", "emulator"};
  const int n = 3;
#include "executors/choosing.inc"
  EXPECT_THAT(ig::test::download(exec, data.view()), ElementsAre(0, 0, 0));
}

TEST_F(Samples, Events) {
  struct Fill {
    ig::View<int, 1> data;
    void operator()(int i) const { data(i) = i; }
  };
  struct Use {
    ig::View<int, 1> data;
    void operator()(int i) const { data(i) *= 2; }
  };
  const ig::Emulator producer, &consumer = exec;
  const int n = 3;
  const auto view = listed({9, 9, 9});
#include "executors/events.inc"
  EXPECT_THAT(values(view), ElementsAre(0, 2, 4));
  EXPECT_GE(seconds, 0);
}

TEST_F(Samples, Views) {
  const int n = 5, bytes_per_row = 6000;
  const std::vector<std::uint8_t> decoded(1080 * bytes_per_row);
  const std::uint8_t* const pixels = decoded.data();
  ig::Buffer<float, 1> owned{exec, {n}};
  float* const pointer = owned.view().data();
#include "memory/views.inc"
  EXPECT_EQ(&frame(1, 1)[0], pixels + bytes_per_row + 3);
  EXPECT_EQ(values(on_gpu).size(), n);
}

TEST_F(Samples, Buffers) {
  const int rows = 2, cols = 3;
  std::vector<float> result(6, 1);
  const ig::View<float, 2> host_view{result.data(), {rows, cols}};
#include "memory/buffers.inc"
  EXPECT_THAT(result, Each(0));
}

TEST_F(Samples, Mirrored) {
  struct Twice {
    void operator()(float& value) const { value *= 2; }
  };
  const int rows = 2, cols = 3;
#include "memory/mirrored.inc"
  EXPECT_EQ(result(1, 2), 2);
  EXPECT_EQ(cuda.counters().uploads, 1);
  EXPECT_EQ(cuda.counters().downloads, 1);
}

TEST_F(Samples, WrappingMemory) {
  const auto load = [] { return std::vector<float>{1, 2}; };
  const int h = 2, w = 2;
  const ig::Pitch pitch{8};
  std::uint8_t pixels[16]{};
  pixels[8] = 7;
#include "memory/wrapping.inc"
  const auto samples_there = mirrored.read(exec);
  const auto image_there = image.read(exec);
  EXPECT_THAT(values(samples_there.view()), ElementsAre(1, 2));
  EXPECT_EQ(values(image_there.view())[2], (Bgr{7, 0, 0}));
}

TEST_F(Samples, CountingTransfers) {
  ig::Buffer<float, 1> frame{cuda, {4}};
  const auto process = [&](auto& data) { ig::fill(cuda, data.view(), 1.0f); };
#include "memory/counting.inc"
  EXPECT_EQ(before.allocations, 1);
}

TEST_F(Samples, Saxpy) {
  const auto x = listed({1.0f, 2.0f}), y = listed({10.0f, 20.0f});
#include "for_each/saxpy.inc"
  EXPECT_THAT(values(y), ElementsAre(12, 24));
}

TEST_F(Samples, ALoopWithSharedMemory) {
  const int n = 2;
  const auto samples = filled(ig::Extents{n, 15}, 0.0f);
  const auto median = listed({0.0f, 0.0f});
  for (int row = 0; row < n; ++row)
    for (int col = 0; col < 15; ++col) samples(row, col) = static_cast<float>(100 * row + col * 4 % 15);
#include "for_each/scratch.inc"
  EXPECT_THAT(values(median), ElementsAre(7, 107));
}

TEST_F(Samples, RepeatingAGpuRun) {
  const ig::Emulator& emulator = exec;
  const ig::Extents extents{3, 50};
  const auto threads = filled(extents, ig::Index{0});
  const auto f = [=](ig::Thread& t, int row, int col) { threads(row, col) = t.block().size(); };
#include "for_each/repeating.inc"
  EXPECT_THAT(values(threads), Each(shape.threads.count()));
}

TEST_F(Samples, Reductions) {
  const auto depth = listed({3.0f, 1.0f, 5.0f}), total = listed({0.0f});
  const auto costs = listed({4.0f, 1.0f, 2.0f, 3.0f}).reshape({2, 2});
  const auto disparities = listed({9, 9});
  const auto frame = filled(ig::Extents{8, 8}, Bgr{10, 20, 30});
  const std::vector boxes{box};
#include "reductions/calls.inc"
  EXPECT_EQ(lo.index, 1);
  EXPECT_EQ(hi.key, 5);
  EXPECT_THAT(values(total), ElementsAre(9));
  EXPECT_THAT(values(disparities), ElementsAre(1, 0));
  EXPECT_THAT(colours, ElementsAre(ig::Vec{10.0, 20.0, 30.0}));
}

TEST_F(Samples, AReducer) {
#include "reductions/norm.inc"
  EXPECT_EQ(ig::reduce(exec, ig::read(listed({3.0f, 4.0f})), Norm{}).get(), 5);
}

TEST_F(Samples, Compact) {
  struct Confident {
    bool operator()(int detection) const { return detection > 1; }
  };
  struct Above {
    float limit;
    bool operator()(float score) const { return score > limit; }
  };
  const auto detections = listed({1, 2, 3}), kept = listed({0, 0, 0}), kept_count = listed({0});
  const auto scores = listed({0.1f, 0.9f, 0.2f});
  const auto boxes = listed({7, 8, 9});
#include "reductions/compact.inc"
  EXPECT_THAT(values(kept), ElementsAre(8, 3, 0));
  EXPECT_EQ(kept_count(0), 1);
}

TEST_F(Samples, ALaunch) {
  const int rows = 16, cols = 32;
  const auto threads = listed({0});
  const auto kernel = [=](ig::Thread&) { ig::atomic_add(threads(0), 1); };
#include "kernels/launch.inc"
  EXPECT_THAT(values(threads), ElementsAre(rows * cols));
}

TEST_F(Samples, BothStylesOfKernel) {
#include "kernels/block_style.inc"
#include "kernels/thread_style.inc"
  const auto data = filled(ig::Extents{3 * 256}, 2.0f), total = listed({0.0f});
  data(0) = 3;
  ig::launch(exec, {.blocks = {3}, .threads = {256}}, Reverse{data});
  ig::launch(exec, {.blocks = {2}, .threads = {256}}, SumOfSquares{data.reshape({3, 256}), total});
  exec.sync();
  EXPECT_EQ(data(255), 3);
  EXPECT_EQ(total(0), 9 + 767 * 4);
}

TEST_F(Samples, RowMinimaInBothStyles) {
#include "collectives/row_min.inc"
  struct InBlockStyle {
    ig::View<const float, 2> cost;
    ig::View<int, 1> best;
#include "collectives/block_style.inc"
  };
  const auto cost = listed({4.0f, 1.0f, 2.0f, 3.0f}).reshape({2, 2});
  const auto by_threads = listed({9, 9}), by_blocks = listed({9, 9});
  ig::launch(exec, {.blocks = {2}, .threads = {2}}, RowMin{cost, by_threads});
  ig::launch(exec, {.blocks = {2}, .threads = {2}}, InBlockStyle{cost, by_blocks});
  EXPECT_THAT(values(by_threads), ElementsAre(1, 0));
  EXPECT_THAT(values(by_blocks), ElementsAre(1, 0));
}

TEST_F(Samples, FormsOfKeyValueReduction) {
  struct Kernel {
    struct Shared {
      int tile[40];
    };
    ig::View<ig::Vec<int, 5>, 1> results;

    void operator()(ig::Thread& t, Shared& s) const {
      const auto group = t.block();
      const int x = group.rank(), y = 0, i = x, my_d = x, label = 100 + x;
      const int v = (x + 5) % 40, my_cost = v, my_score = v;
      s.tile[x] = v;
#include "collectives/forms.inc"
#include "collectives/scratch.inc"
      results(x) = {d, ig::get<2>(box), lowest, highest, value};
    }
  };
  const auto results = filled(ig::Extents{40}, ig::Vec<int, 5>{});
  ig::launch(exec, {.blocks = {1}, .threads = {40}}, Kernel{results});
  EXPECT_THAT(values(results), Each(ig::Vec{35, 134, 0, 39, 35}));
}

TEST_F(Samples, ThreadOrders) {
#include "debugging/orders.inc"
  const auto order_on = [](const ig::Emulator& emulator) {
    std::vector<int> ranks;
    ig::launch(emulator, {.blocks = {1}, .threads = {4}},
               [&](ig::Thread& t) { ranks.push_back(t.thread_idx().x); });
    return ranks;
  };
  EXPECT_THAT(order_on(forward), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(order_on(reversed), ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(order_on(shuffled), ::testing::UnorderedElementsAre(0, 1, 2, 3));
}

TEST_F(Samples, AnAllocator) {
  const int rows = 2, cols = 3;
  const auto on_device = filled(ig::Extents{1024}, std::byte{}),
             on_host = filled(ig::Extents{1024}, std::byte{});
  std::pmr::monotonic_buffer_resource pool{on_device.data(), 1024}, host_pool{on_host.data(), 1024};
#include "interop/allocator.inc"
  EXPECT_EQ(static_cast<void*>(image.view().data()), on_device.data());
  EXPECT_EQ(static_cast<void*>(staged.view().data()), on_host.data());
}

#ifdef WITH_OPENCV_AND_DLPACK
TEST_F(Samples, OpenCv) {
#include "interop/opencv.inc"
  EXPECT_EQ(small.at<cv::Vec3b>(223, 223), cv::Vec3b(1, 2, 3));
}

#include "interop/dlpack.inc"

TEST_F(Samples, DlPack) {
  DLManagedTensor* const frame = ig::to_dlpack(exec, filled(ig::Extents{1, 2}, Bgr{1, 2, 3}));
  DLManagedTensor* const planes = to_planes(exec, *frame);
  EXPECT_THAT(values(ig::as_view<float, 3>(exec, *planes)), ElementsAre(3, 3, 2, 2, 1, 1));
  planes->deleter(planes);
  frame->deleter(frame);
}
#endif

#ifdef WITH_MPI
TEST_F(Samples, MpiOnOneRank) {
  const int rows = 9, cols = 8;
  const auto load_rows = [&](auto, ig::View<float, 2> own) {
    ig::fill(exec, own, 0.0f);
    ig::fill(exec, own.slice({.x = 3, .y = 4, .width = 1, .height = 1}), 256.0f);
  };
  ig::Located<float> reported{};
  const auto report = [&](ig::Located<float> peak) { reported = peak; };
  int thread_level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_level);
#include "mpi/blur.inc"
  MPI_Finalize();
  EXPECT_EQ(reported, (ig::Located<float>{36, 4 * cols + 3}));
}
#endif

TEST_F(Samples, AContributedOperationAndPattern) {
  const auto data = listed({1.0f, 2.0f, 3.0f});
  EXPECT_EQ(ig::reduce(exec, ig::read(data) | ig::square, ig::sum).get(), 14);
  ig::reverse(exec, data);
  EXPECT_THAT(values(data), ElementsAre(3, 2, 1));
  ig::reverse(cpu, data);
  EXPECT_THAT(values(data), ElementsAre(1, 2, 3));
}

}  // namespace
