#include "support/support.hpp"

#include <algorithm>
#include <random>

namespace isogrid::test {

::testing::AssertionResult mentions(std::string_view message, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words)
    if (message.find(word) == std::string_view::npos)
      return ::testing::AssertionFailure() << '"' << message << "\" lacks \"" << word << '"';
  return ::testing::AssertionSuccess();
}

std::vector<double> random_numbers(std::size_t count, double below, unsigned seed) {
  std::mt19937 engine{seed};
  std::vector<double> numbers(count);
  std::ranges::generate(numbers, [&] { return static_cast<double>(engine() >> 8) * 0x1p-24 * below; });
  return numbers;
}

}  // namespace isogrid::test
