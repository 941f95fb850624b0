#include <cstdlib>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

// CTest runs this with an old driver too, and with every GPU hidden.
TEST(NoGpu, IsExplainedAndLeavesTheOthersWorking) {
  if (Cuda::available()) GTEST_SKIP() << "this machine has a GPU";
  const auto make = [] { return Cuda{}; };
  EXPECT_TRUE(refuses<DeviceError>(make, {"no usable GPU", "; "}));
  if (std::getenv("ISOGRID_TEST_OLD_DRIVER") != nullptr) {
    EXPECT_TRUE(refuses<DeviceError>(make, {"supports CUDA 11.4", ".0 or newer", "update the driver"}));
  }
  EXPECT_EQ(detail::executor_named("auto", true).name(), "cpu");
}

}  // namespace
}  // namespace isogrid::test
