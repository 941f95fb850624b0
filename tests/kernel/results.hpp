#pragma once

#include <vector>

#include "support/support.hpp"

namespace isogrid::test {

/// Launches `Kernel{out, parameters...}` on a view that starts as `values`, and returns what it leaves there.
template <class Kernel, class Exec, class T, class... Parameters>
std::vector<T> after_launch(const Exec& exec, const Grid& grid, const std::vector<T>& values,
                            Parameters... parameters) {
  auto buffer = upload(exec, values);
  launch(exec, grid, Kernel{buffer.view(), parameters...});
  return download(exec, buffer.view());
}

/// `value(0)`, `value(1)` and so on.
template <class Value>
auto tabulate(int count, Value value) {
  std::vector<decltype(value(0))> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

inline std::vector<int> count_up(int count) {
  return tabulate(count, [](int i) { return i; });
}

inline std::vector<int> zeros(Index count) { return std::vector<int>(count); }

}  // namespace isogrid::test
