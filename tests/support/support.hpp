#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "isogrid/isogrid.hpp"

namespace ig = isogrid;

namespace isogrid::test {

#ifdef ISOGRID_TEST_CPU_ALONE
using Executors = ::testing::Types<Cpu>;
#elif defined(__CUDACC__)
using Executors = ::testing::Types<Cpu, Emulator, Cuda>;
#else
using Executors = ::testing::Types<Cpu, Emulator>;
#endif

struct ExecutorName {
  template <class Exec>
  static std::string GetName(int) {  // NOLINT(readability-identifier-naming): GoogleTest's name
    if (std::is_same_v<Exec, Cpu>) return "Cpu";
    return std::is_same_v<Exec, Cuda> ? "Cuda" : "Emulator";
  }
};

/// Gives a test its executor, or skips it where the machine has no such GPU or instruction set.
template <class Exec>
class On : public ::testing::Test {
 public:
  const Exec& exec() const { return *exec_; }  // NOLINT(bugprone-unchecked-optional-access): SetUp made it

 protected:
  void SetUp() override {
    if constexpr (std::is_same_v<Exec, Cuda>)
      if (!Cuda::available()) GTEST_SKIP() << "no usable GPU: skipped";
    try {
      exec_.emplace();
    } catch (const DeviceError& error) {
      if (!std::is_same_v<Exec, Cpu>) throw;
      GTEST_SKIP() << error.what();
    }
  }

 private:
  std::optional<Exec> exec_;
};

/// Tests that only a GPU can run.
using OnGpu = On<Cuda>;

/// Declares a suite of TYPED_TESTs that runs on every executor.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class
#define ISOGRID_SUITE(Name)                         \
  template <class Exec>                             \
  class Name : public ::isogrid::test::On<Exec> {}; \
  TYPED_TEST_SUITE(Name, ::isogrid::test::Executors, ::isogrid::test::ExecutorName)
// NOLINTEND(bugprone-macro-parentheses)

::testing::AssertionResult mentions(std::string_view message, std::initializer_list<std::string_view> words);

/// Passes if `call` throws an E whose message holds every one of `words`.
template <class E>
::testing::AssertionResult refuses(detail::FunctionRef<void()> call,
                                   std::initializer_list<std::string_view> words) {
  try {
    call();
  } catch (const E& error) {
    return mentions(error.what(), words);
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

/// Compares bit for bit, and names the first element that differs. All NaNs count as equal.
template <class T>
::testing::AssertionResult same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size())
    return ::testing::AssertionFailure() << actual.size() << " elements, not " << expected.size();
  for (std::size_t i = 0; i < actual.size(); ++i)
    for (int c = 0; c < detail::channels_of<T>; ++c) {
      const auto a = detail::channel(actual[i], c), b = detail::channel(expected[i], c);
      if (__builtin_memcmp(&a, &b, sizeof a) != 0 &&
          (a == a || b == b))  // NOLINT: bits, and NaNs, are the point
        return ::testing::AssertionFailure()
               << "element " << i << ", channel " << c << " is " << +a << ", not " << +b;
    }
  return ::testing::AssertionSuccess();
}

std::vector<double> random_numbers(std::size_t count, double below, unsigned seed);

/// Seeded noise: over the whole range of an integer channel of up to 16 bits, and else from 0 to 255.
template <class T>
std::vector<T> noise(Index count, unsigned seed = 1) {
  using Channel = detail::ChannelOf<T>;
  std::vector<T> values(static_cast<std::size_t>(count));
  const double below = std::is_same_v<Channel, std::uint16_t> ? 65536 : 256;
  const std::vector<double> numbers = random_numbers(values.size() * detail::channels_of<T>, below, seed);
  const double* next = numbers.data();
  for (T& value : values)
    for (int c = 0; c < detail::channels_of<T>; ++c)
      detail::channel(value, c) = static_cast<Channel>(*next++);
  return values;
}

template <class T, int Rank>
Buffer<T, Rank> upload(const Executor& exec, const std::vector<T>& values, Extents<Rank> extents) {
  Buffer<T, Rank> buffer{exec, extents};
  copy(exec, View{values.data(), Extents{values.size()}}.reshape(extents), buffer.view());
  exec.sync();
  return buffer;
}

template <class T>
Buffer<T, 1> upload(const Executor& exec, const std::vector<T>& values) {
  return upload(exec, values, Extents{values.size()});
}

/// The elements in row-major order.
template <class T, int Rank>
std::vector<std::remove_const_t<T>> download(const Executor& exec, View<T, Rank> view) {
  std::vector<std::remove_const_t<T>> values(static_cast<std::size_t>(view.size()));
  copy(exec, view, View{values.data(), view.extents()});
  exec.sync();
  return values;
}

}  // namespace isogrid::test
