// What takes two GPUs, or a handle that is used again at a chosen moment, against stand_in_driver.cpp.
#include <gmock/gmock.h>

#include <optional>
#include <thread>

#include "application/stand_in_driver.hpp"
#include "support/support.hpp"

namespace isogrid::test {
namespace {

using stand_in::record;

Cuda on_default_stream_of(int gpu) {
  stand_in::set_device(gpu);
  return Cuda{nullptr};
}

TEST(TwoGpus, AnExecutorKeepsToItsGpuAndLeavesTheCallersCurrent) {
  const Cuda exec = on_default_stream_of(1);
  stand_in::set_device(0);
  record().gpus_called.clear();
  {
    Buffer<int, 1> from{exec, {4}}, to{exec, {4}};
    copy(exec, from.view(), to.view());
    exec.sync();
    EXPECT_EQ(stand_in::current_gpu(), 0);
  }
  EXPECT_EQ(record().gpus_called, std::set{1});
  EXPECT_EQ(stand_in::current_gpu(), 0);
}

TEST(TwoGpus, ACallersStreamBringsItsGpu) {
  stand_in::set_device(1);
  CUstream stream = stand_in::create_stream();
  stand_in::set_device(0);
  EXPECT_EQ(Cuda{stream}.device(), 1);
  EXPECT_EQ(stand_in::current_gpu(), 0);
}

TEST(TwoGpus, OnlyAPeerCopyReachesTheOtherGpusBuffer) {
  const Cuda first = on_default_stream_of(0), second = on_default_stream_of(1);
  Buffer<int, 2> here{first, {2, 2}}, there = upload(second, std::vector{1, 2, 3, 4, 5, 6}, Extents{2, 3});
  record().copies.clear();
  copy(first, there.view().slice(1, 1, 2), here.view());
  EXPECT_EQ(download(first, here.view()), (std::vector{2, 3, 5, 6}));
  EXPECT_EQ(download(second, here.view()), (std::vector{2, 3, 5, 6}));
  EXPECT_EQ(record().copies, (std::vector<stand_in::Copy>{{true, 1, 0}, {}, {true, 0, 1}}));
  EXPECT_THROW(fill(first, there.view(), 0), SpaceError);
}

void expect_second_refused(stand_in::Model model, const char* reason) {
  record().models[1] = model;
  EXPECT_TRUE(refuses<DeviceError>([] { on_default_stream_of(1); }, {reason}));
  EXPECT_EQ(detail::executor_named("auto", true).name(), "cpu");
  stand_in::set_device(0);
  EXPECT_TRUE(Cuda::available());
  record().models[1] = {};
}

TEST(TwoGpus, OneThatIsTooOldOrLacksPoolsIsRefusedAndPassedOver) {
  expect_second_refused({.major = 6, .minor = 1}, "GPU 1 has compute capability 6.1");
  expect_second_refused({.major = 12, .minor = 0, .has_pools = false}, "GPU 1 lacks CUDA's memory pools");
}

/// What a reduction launched now would work in.
void* scratch_of(const Cuda& exec) { return detail::WorkspaceLease{exec}.scratch(1, 1).states; }

TEST(Workspaces, AreNotSharedWithANewStreamThatHasTheSameHandle) {
  stand_in::set_device(0);
  CUstream first = stand_in::create_stream();
  void* const busy = scratch_of(Cuda{first});
  EXPECT_EQ(scratch_of(Cuda{first}), busy);
  stand_in::destroy_stream(first);
  ASSERT_EQ(stand_in::create_stream(), first);
  EXPECT_NE(scratch_of(Cuda{first}), busy);
}

TEST(Workspaces, AreNotSharedBetweenThreadsDefaultStreams) {
  stand_in::set_device(0);
  const Cuda shared{CU_STREAM_PER_THREAD};
  std::set<void*> seen;
  for (int i = 0; i < 3; ++i) std::thread{[&] { seen.insert(scratch_of(shared)); }}.join();
  EXPECT_EQ(seen.size(), 3U);
}

TEST(Workspaces, DoNotPileUpAsStreamsComeAndGo) {
  stand_in::set_device(0);
  const auto use_new_streams = [] {
    CUstream stream = stand_in::create_stream();
    scratch_of(Cuda{stream});
    scratch_of(Cuda{});
    stand_in::destroy_stream(stream);
    stand_in::finish_all_work();
  };
  use_new_streams();
  const int before = record().live_allocations;
  for (int i = 0; i < 50; ++i) use_new_streams();
  EXPECT_EQ(record().live_allocations, before);
}

TEST(Reset, EndsOwnStreamsAndLeavesTheDefaultOneWorking) {
  const Cuda by_default = on_default_stream_of(0);
  std::optional<Cuda> own{std::in_place};
  std::optional<Buffer<int, 1>> pinned{std::in_place, *own, Extents{4}, Space::pinned};
  std::optional<Buffer<int, 1>> of_own{std::in_place, *own, Extents{4}};
  const Event before = own->record();
  const Pending<int> result{{}, by_default, detail::WorkspaceLease{by_default}.result_slot(4)};
  Mirrored<int, 1> data{{4}};
  data.write(Cpu{})(3) = 7;
  static_cast<void>(data.read_write(by_default));

  stand_in::reset_device();
  EXPECT_TRUE(refuses<DeviceError>([&] { own->sync(); }, {"reset", "new executor"}));
  EXPECT_TRUE(refuses<DeviceError>([&] { result.get(); }, {"reset"}));
  by_default.wait(before);
  const std::shared_ptr<void> slot = detail::WorkspaceLease{by_default}.result_slot(4);
  EXPECT_EQ(detail::space_of(by_default, slot.get()), Space::pinned);
  EXPECT_EQ(data.read(Cpu{})(3), 7);

  // The pool's memory has to be freed still, and what has taken the place of the pinned memory must not be.
  const Buffer<int, 1> later{by_default, {4}, Space::pinned};
  const int live = record().live_allocations;
  pinned.reset();
  of_own.reset();
  own.reset();
  by_default.sync();
  EXPECT_EQ(record().live_allocations, live - 1);
}

}  // namespace
}  // namespace isogrid::test
