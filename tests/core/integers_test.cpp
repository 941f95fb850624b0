// Built-in operations on every pair of integer types, at the ends of their ranges: none may wrap.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <tuple>
#include <vector>

#include "support/support.hpp"

namespace isogrid::test {
namespace {

using Integers = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                            std::uint32_t, std::int64_t, std::uint64_t>;

/// Holds each of those integers exactly, and their sums and products well enough to tell whether they fit.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

template <class T>
T nearest(Exact exact) {
  return static_cast<T>(
      std::clamp<Exact>(exact, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

template <class T>
std::vector<T> edge_values() {
  std::vector<T> values;
  for (const Exact magnitude : {0.0L, 1.0L, 2.0L, 32769.0L, 40000.0L, 0x1p24L + 1, 0x1p31L, 0x1p62L, 0x1p64L})
    values.insert(values.end(), {nearest<T>(magnitude), nearest<T>(-magnitude), nearest<T>(magnitude - 1)});
  return values;
}

/// The name of the first operation that is wrong for these two, or nothing.
template <class A, class B>
std::string mistake(A value, B constant) {
  const Exact a = value, b = constant;
  const auto is = [](auto result, Exact exact) { return result == nearest<decltype(result)>(exact); };
  if (!is(add(constant)(value), a + b)) return "add";
  if (!is(subtract(constant)(value), a - b)) return "subtract";
  if (!is(multiply(constant)(value), a * b)) return "multiply";
  if (!is(absolute(value), std::abs(a))) return "absolute";
  if (!is(cast<B>(value), a)) return "cast";
  if (!is(threshold(constant)(value), a > b ? 255 : 0)) return "threshold";
  if (!is(compare(std::equal_to{}, constant, A{1}, constant)(value), a == b ? 1 : b)) return "compare";
  if (!is(clamp(constant, constant)(value), b)) return "clamp";
  if (!is(add_alpha(constant)(value)[1], b)) return "add_alpha";
  if (sizeof(A) < 8 && !is(gray(Vec{value, value, value}), a)) return "gray";
  if (sizeof(A) < 8 && !is(threshold(0x1p24f)(value), a > 0x1p24L ? 255 : 0)) return "a threshold of floats";
  return "";
}

template <class A, class B>
void expect_no_wrap() {
  for (const A value : edge_values<A>())
    for (const B constant : edge_values<B>())
      if (const std::string wrong = mistake(value, constant); !wrong.empty())
        FAIL() << wrong << " of " << +value << " (" << sizeof(A) << " bytes) and " << +constant;
}

template <class A, class... B>
void expect_no_wrap_with_each(std::tuple<B...>) {
  (expect_no_wrap<A, B>(), ...);
}

TEST(Integers, SaturateInEveryOperation) {
  std::apply([]<class... A>(A...) { (expect_no_wrap_with_each<A>(Integers{}), ...); }, Integers{});
}

}  // namespace
}  // namespace isogrid::test
