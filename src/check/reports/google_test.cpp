#include "check/reports/google_test.hpp"

#include <memory>
#include <sstream>

// What ADD_FAILURE_AT expands to, declared weak: the linker then has a program that holds GoogleTest export
// these to the checker, and leaves them null in any other.
// NOLINTBEGIN(readability-identifier-naming, misc-*): GoogleTest's own names
#pragma GCC visibility push(default)
namespace testing {

class TestInfo;

class UnitTest {
 public:
  [[gnu::weak]] static UnitTest* GetInstance();
  [[gnu::weak]] const TestInfo* current_test_info() const;
};

struct TestPartResult {
  enum Type { success, nonfatal_failure };
};

class Message {
 public:
  [[gnu::weak]] Message();

 private:
  std::unique_ptr<std::stringstream> text_;
};

namespace internal {

class AssertHelper {
 public:
  [[gnu::weak]] AssertHelper(TestPartResult::Type type, const char* file, int line, const char* message);
  [[gnu::weak]] ~AssertHelper();
  [[gnu::weak]] void operator=(const Message& message) const;

 private:
  [[maybe_unused]] void* data_;
};

}  // namespace internal
}  // namespace testing
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming, misc-*)

namespace isogrid::check {

const void* running_test() {
  if (&testing::UnitTest::GetInstance == nullptr) return nullptr;
  return testing::UnitTest::GetInstance()->current_test_info();
}

void fail_running_test(const char* file, int line, const char* message) {
  testing::internal::AssertHelper{testing::TestPartResult::nonfatal_failure, file, line, message} =
      testing::Message{};
}

}  // namespace isogrid::check
