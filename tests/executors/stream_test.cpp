#include <cstdlib>
#include <iostream>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

using Ints = std::vector<int>;

struct AddOne {
  ISOGRID_HD void operator()(int& value) const { ++value; }
};

struct CopyOver {
  View<const int, 1> from;
  View<int, 1> to;

  ISOGRID_HD void operator()(Index i) const { to(i) = from(i); }
};

/// Keeps a GPU's stream busy for some 50 ms, so that work which is not ordered after it overtakes it.
struct Dawdle {
  ISOGRID_HD void operator()(Index) const {
#ifdef __CUDA_ARCH__
    for (const auto start = clock64(); clock64() - start < 100'000'000;) continue;
#endif
  }
};

/// Loading a kernel can wait for the whole GPU, which would hide a missing order.
template <class Exec>
void load_kernels(const Exec& exec) {
  auto buffer = upload(exec, Ints(64));
  for_each(exec, buffer.view(), AddOne{});
  for_each(exec, 1, CopyOver{buffer.view(), buffer.view()});
  fill(exec, buffer.view(), 0);
  exec.sync();
}

ISOGRID_SUITE(Streams);

TYPED_TEST(Streams, AnEventOrdersAnotherStream) {
  const auto& first = this->exec();
  const TypeParam second;
  load_kernels(first);
  auto buffer = upload(first, Ints(64, 7));
  const Event start = first.record();
  for_each(first, 1, Dawdle{});
  fill(first, buffer.view(), 0);
  const Event cleared = first.record();
  second.wait(cleared);
  EXPECT_EQ(cleared.ready(), first.name() != "cuda");
  for_each(second, buffer.view(), AddOne{});
  EXPECT_EQ(download(second, buffer.view()), Ints(64, 1));
  EXPECT_TRUE(cleared.ready());
  EXPECT_GT(cleared.seconds_since(start), 0);
}

TYPED_TEST(Streams, AnyExecutorWaitsForAnyEvent) {
  for_each(this->exec(), 1, Dawdle{});
  const Event done = this->exec().record();
  Cpu{}.wait(done);
  EXPECT_TRUE(done.ready());
  const Event foreign = this->exec().name() == "cpu" ? Emulator{}.record() : Cpu{}.record();
  this->exec().wait(foreign);
  EXPECT_TRUE(refuses<DeviceError>([&] { done.seconds_since(foreign); }, {"different clocks"}));
}

TYPED_TEST(Streams, CountsTransfersAndTheirBytes) {
  const auto& exec = this->exec();
  auto first = upload(exec, Ints(10)), second = upload(exec, Ints(10));
  copy(exec, first.view(), second.view());
  download(exec, second.view().slice(0, 0, 3));
  download(exec, second.view().slice(0, 0, 0));
  const Counters moved{
      .uploads = 2, .uploaded_bytes = 80, .downloads = 1, .downloaded_bytes = 12, .allocations = 2};
  EXPECT_EQ(exec.counters(), exec.space() == Space::device ? moved : Counters{.allocations = 2});
}

TYPED_TEST(Streams, CanWaitAfterEachLaunch) {
  for_each(this->exec(), 1, Dawdle{});
  const Event before = this->exec().record();
  this->exec().wait_after_each_launch();
  for_each(this->exec(), 1, Dawdle{});
  EXPECT_TRUE(before.ready());
}

TYPED_TEST(Streams, ALaunchSeesAMirroredAsItWasUploaded) {
  const auto& exec = this->exec();
  load_kernels(exec);
  Mirrored<int, 1> data{{5000}};
  Buffer<int, 2> seen{exec, {3, 5000}};
  for (int round = 0; round < 3; ++round) {
    {
      const auto on_host = data.write(Cpu{});
      fill(Cpu{}, on_host.view(), round + 1);
    }
    for_each(exec, 1, Dawdle{});
    const auto input = data.read(exec);
    for_each(exec, 5000, CopyOver{input.view(), seen.view()[round]});
  }
  for (int round = 0; round < 3; ++round)
    EXPECT_TRUE(same_bits(download(exec, seen.view()[round]), Ints(5000, round + 1)));
}

TYPED_TEST(Streams, AMirroredOrdersTheStreamsThatUseIt) {
  const auto& first = this->exec();
  const TypeParam second;
  load_kernels(first);
  Mirrored<int, 1> data{{64}};
  Buffer<int, 1> seen{second, {64}};
  const auto add_one = [&](const TypeParam& exec, bool slowly) {
    const auto access = data.read_write(exec);
    if (slowly) for_each(exec, 1, Dawdle{});
    for_each(exec, access.view(), AddOne{});
  };
  add_one(first, true);
  {
    const auto access = data.read(second);
    for_each(second, 64, CopyOver{access.view(), seen.view()});
    for_each(second, 1, Dawdle{});
    for_each(second, 32, CopyOver{access.view(), seen.view()});
  }
  add_one(first, false);
  add_one(second, true);
  EXPECT_EQ(data.read(Cpu{})(63), 3);
  EXPECT_EQ(download(second, seen.view()), Ints(64, 1));
}

#ifdef __CUDACC__

struct CallersStream {
  CallersStream() { detail::check_cuda(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking), "test"); }
  ~CallersStream() { cudaStreamDestroy(handle); }

  cudaStream_t handle = nullptr;
};

TEST_F(OnGpu, KeepsToTheCallersStream) {
  const CallersStream stream;
  const Cuda own{stream.handle}, by_default{cudaStreamLegacy};
  EXPECT_EQ(own.stream(), stream.handle);
  load_kernels(own);
  Buffer<int, 1> buffer{own, {1 << 16}};
  // Anything on the default stream would come after this.
  for (int i = 0; i < 10; ++i) for_each(by_default, 1, Dawdle{});
  const Event default_stream_free = by_default.record();

  fill(own, buffer.view(), 7);
  fill(own, buffer.view(), 0);
  for_each(own, buffer.view(), AddOne{});
  EXPECT_TRUE(same_bits(download(own, buffer.view()), Ints(1 << 16, 1)));
  EXPECT_FALSE(default_stream_free.ready());
  by_default.sync();
}

TEST_F(OnGpu, ALoopOverAMirroredReplaysFromAGraph) {
  exec().wait_after_each_launch();
  Mirrored<int, 1> data{{64}}, stale{{64}};
  const auto add_one = [&] {
    const auto access = data.read_write(exec());
    for_each(exec(), access.view(), AddOne{});
  };
  add_one();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(exec().stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
  add_one();
  EXPECT_TRUE(refuses<AccessError>([&] { return stale.read(exec()); }, {"before the capture"}));
  ASSERT_EQ(cudaStreamEndCapture(exec().stream(), &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&replay, graph), cudaSuccess);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(cudaGraphLaunch(replay, exec().stream()), cudaSuccess);
  EXPECT_EQ(data.read(Cpu{})(63), 4);
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

/// A fault is the end of the GPU for its process. Prints which of the calls threw.
[[noreturn]] void launch_a_fault() {
  const Cuda exec;
  try {
    for_each(exec, 1, Dawdle{});
    for_each(exec, View<int, 1>{reinterpret_cast<int*>(0x100), {1}, Space::device}, AddOne{});
    std::cerr << "launched; ";
    exec.sync();
  } catch (const DeviceError& error) {
    std::cerr << error.what();
  }
  std::_Exit(0);
}

TEST_F(OnGpu, AFaultIsPinnedOnItsLaunchWhenAsked) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const ::testing::ExitedWithCode ends{0};
  EXPECT_EXIT(launch_a_fault(), ends, "launched; sync: .*ISOGRID_WAIT_AFTER_LAUNCH=1");
  EXPECT_EXIT((setenv("ISOGRID_WAIT_AFTER_LAUNCH", "1", 1), launch_a_fault()), ends,
              "^for_each: this launch failed.*ILLEGAL_ADDRESS");
}

#endif

}  // namespace
}  // namespace isogrid::test
