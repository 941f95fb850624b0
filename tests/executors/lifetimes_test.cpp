// Streams, threads and contexts that end while the library still has work or memory on them.
#include <cstdlib>
#include <thread>
#include <vector>

#include "chain/graph.hpp"
#include "support/support.hpp"

#ifdef __CUDACC__
namespace isogrid::test {
namespace {

constexpr Index length = 1 << 20;
constexpr int sums = 200;

__global__ void dawdle() {
  for (const auto start = clock64(); clock64() - start < 200'000'000;) continue;
}

/// Sums of one number, which all wait for `start`.
class QueuedSums {
 public:
  QueuedSums(const Cuda& owner, int value)
      : owner_{owner}, value_{value}, input_{owner, {length}}, totals_{owner, {sums}} {
    fill(owner, input_.view(), value);
    reduce_into(owner, read(input_.view()), totals_.view().slice(0, 0, 1), sum);  // Loading a kernel waits.
    fill(owner, totals_.view(), -1);
    owner.sync();
  }

  void queue(const Cuda& exec, const Event& start) {
    exec.wait(start);
    for (int i = 0; i < sums; ++i) reduce_into(exec, read(input_.view()), totals_.view().slice(0, i, 1), sum);
  }

  ::testing::AssertionResult right() {
    cudaDeviceSynchronize();
    return same_bits(download(owner_, totals_.view()), std::vector<Index>(sums, value_ * length));
  }

 private:
  Cuda owner_;
  int value_;
  Buffer<int, 1> input_;
  Buffer<Index, 1> totals_;
};

Event after_a_slow_kernel(const Cuda& exec) {
  dawdle<<<1, 1, 0, exec.stream()>>>();
  return exec.record();
}

TEST_F(OnGpu, SumsStayRightWhenAStreamsHandleIsUsedAgain) {
  QueuedSums jobs[] = {{exec(), 1}, {exec(), 3}};
  const Event start = after_a_slow_kernel(exec());
  for (QueuedSums& job : jobs) {
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    job.queue(Cuda{stream}, start);
    ASSERT_EQ(cudaStreamDestroy(stream), cudaSuccess);
  }
  for (QueuedSums& job : jobs) EXPECT_TRUE(job.right());
}

TEST_F(OnGpu, SumsStayRightWhenAThreadsIdIsUsedAgain) {
  QueuedSums jobs[] = {{exec(), 1}, {exec(), 3}};
  const Event start = after_a_slow_kernel(exec());
  for (QueuedSums& job : jobs) std::thread{[&] { job.queue(Cuda{cudaStreamPerThread}, start); }}.join();
  for (QueuedSums& job : jobs) EXPECT_TRUE(job.right());
}

TEST_F(OnGpu, AnotherThreadWaitsForTheWorkOfAThreadsDefaultStream) {
  const Cuda per_thread{cudaStreamPerThread};
  Mirrored<int, 1> data{{length}};
  const auto fill_and_sum = [&](int value) {
    const auto access = data.write(per_thread);
    fill(per_thread, access.view(), value);
    return reduce(per_thread, read(access.view()), sum);
  };
  EXPECT_EQ(fill_and_sum(1).get(), length);
  per_thread.wait(after_a_slow_kernel(exec()));
  const auto total = fill_and_sum(2);
  std::thread other{[&] { EXPECT_EQ(total.get(), 2 * length); }};
  std::thread{[&] { EXPECT_EQ(data.read(Cpu{})(length - 1), 2); }}.join();
  other.join();
}

/// In a process of its own, since other tests' streams would not survive.
[[noreturn]] void reduce_around_resets() {
  const auto sums_right = [](const Cuda& exec) {
    Buffer<int, 1> input{exec, {length}};
    fill(exec, input.view(), 2);
    return reduce(exec, read(input.view()), sum).get() == 2 * length;
  };
  {
    const Cuda kept{nullptr};
    for (int round = 0; round < 3; ++round) {
      const Cuda own;
      const Buffer<int, 1> pinned{own, {4}, Space::pinned}, on_device{own, {4}};
      EXPECT_TRUE(sums_right(kept) && sums_right(Cuda{nullptr}) && sums_right(own));
      const Event done = own.record();
      cudaDeviceReset();
      EXPECT_TRUE(refuses<DeviceError>([&] { own.sync(); }, {"reset"}));
    }
  }
  std::exit(::testing::Test::HasFailure() ? 1 : 0);
}

TEST_F(OnGpu, TheLibraryWorksOnAfterAReset) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(reduce_around_resets(), ::testing::ExitedWithCode{0}, "");
}

TEST_F(OnGpu, AnOverflowReachesAnyExecutorOfItsStreamAndOutOfAGraph) {
  const auto input = upload(exec(), std::vector(100, 1));
  Buffer<int, 1> kept{exec(), {10}}, kept_count{exec(), {1}};
  const auto overflow = [&] {
    compact(Cuda{exec().stream()}, read(input.view()), kept.view(), kept_count.view());
  };
  overflow();
  EXPECT_TRUE(refuses<ShapeError>([&] { Cuda{exec().stream()}.sync(); }, {"100 values"}));
  const Graph graph{exec(), overflow};
  exec().sync();
  graph.replay();
  EXPECT_TRUE(refuses<ShapeError>([&] { exec().sync(); }, {"100 values"}));
}

}  // namespace
}  // namespace isogrid::test
#endif
