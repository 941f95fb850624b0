#include <string>
#include <utility>
#include <vector>

#include "engine/ordering.hpp"
#include "support/support.hpp"

namespace isogrid::test {
namespace {

namespace engine = detail::engine;

/// Emulated work is done at once, so only the engine's hooks show what a GPU would have waited for.
struct WaitLog : engine::Observer {
  void on_sync(engine::Stream) override { text += "sync "; }
  void on_wait(engine::Stream, engine::Event) override { text += "stream "; }
  void on_event_sync(engine::Event) override { text += "host "; }

  std::string text;
};

class Waits : public ::testing::Test {
 protected:
  void SetUp() override { engine::set_observer(&log_); }
  void TearDown() override { engine::set_observer(nullptr); }

  /// Those since the last call.
  std::string waits() { return std::exchange(log_.text, ""); }

 private:
  WaitLog log_;
};

TEST_F(Waits, FollowEachLaunchOnlyWhenAsked) {
  const Emulator exec;
  const auto nothing = [](Index) {};
  for_each(exec, 1, nothing);
  EXPECT_EQ(waits(), "");
  exec.wait_after_each_launch();
  for_each(exec, 1, nothing);
  EXPECT_EQ(waits(), "sync ");

  setenv("ISOGRID_WAIT_AFTER_LAUNCH", "1", 1);
  const Emulator told_by_environment;
  unsetenv("ISOGRID_WAIT_AFTER_LAUNCH");
  for_each(told_by_environment, 1, nothing);
  EXPECT_EQ(waits(), "sync ");
}

TEST_F(Waits, OfAMirroredAreTheFewestThatOrderIt) {
  const Emulator writer, reader, other_reader;
  std::vector<int> values(4);
  Mirrored data{values};
  const auto waits_for = [&](const auto&) { return waits(); };
  EXPECT_EQ(waits_for(data.read_write(writer)), "");
  EXPECT_EQ(waits_for(data.read(writer)), "");
  EXPECT_EQ(waits_for(data.read(reader)), "stream ");
  EXPECT_EQ(waits_for(data.read(other_reader)), "stream ");
  EXPECT_EQ(waits_for(data.read(reader)), "");
  EXPECT_EQ(waits_for(data.write(writer)), "stream stream ");
  // For the upload to leave the pinned memory, and for the download to reach it.
  EXPECT_EQ(waits_for(data.read(Cpu{})), "host host ");
}

}  // namespace
}  // namespace isogrid::test
