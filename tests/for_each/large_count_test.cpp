#include <atomic>
#include <cstdint>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

constexpr Index past_int = (Index{1} << 31) + 5, past_unsigned = (Index{1} << 32) + 5;

/// Sums that one index missed, repeated or wrapped would change. They need no memory for each index.
struct Sums {
  std::atomic<std::uint64_t> calls, indexes, parities;
};

/// Each copy adds what it saw when it goes.
class Checksum {
 public:
  explicit Checksum(Sums& sums) : sums_{&sums} {}
  Checksum(const Checksum& other) : sums_{other.sums_} {}
  Checksum& operator=(const Checksum&) = delete;

  ~Checksum() {
    if (calls_ == 0) return;
    sums_->calls += calls_;
    sums_->indexes += indexes_;
    sums_->parities ^= parities_;
  }

  void operator()(std::uint64_t index) {
    ++calls_;
    indexes_ += index;
    parities_ ^= index;
  }

 private:
  Sums* sums_;
  std::uint64_t calls_ = 0, indexes_ = 0, parities_ = 0;
};

template <class Exec>
void expect_each_once(const Exec& exec, std::uint64_t count, const Schedule& schedule = {}) {
  Sums sums;
  for_each(exec, count, Checksum{sums}, schedule);
  EXPECT_EQ(sums.calls, count);
  // Both counts are one more than a multiple of four.
  EXPECT_EQ(sums.indexes, (count - 1) / 2 * count);
  EXPECT_EQ(sums.parities, count - 1);
}

class LargeCount : public ::testing::Test {
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  void SetUp() override { GTEST_SKIP() << "billions of calls would take minutes in this build"; }
#endif
};

TEST_F(LargeCount, OnCpu) {
  expect_each_once(Cpu{}, past_int);
  expect_each_once(Cpu{}, past_unsigned);
}

TEST_F(LargeCount, OnTheEmulator) { expect_each_once(Emulator{}, past_int, {.blocks = 1000}); }

}  // namespace
}  // namespace isogrid::test
