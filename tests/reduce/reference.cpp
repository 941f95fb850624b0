#include "reduce/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace isogrid::test {

namespace {

// NOLINTNEXTLINE(misc-no-recursion): the definition
float halves(std::span<const float> values) {
  if (values.size() <= 1) return values.empty() ? 0 : values[0];
  const std::size_t left = std::bit_ceil(values.size()) / 2;
  return halves(values.first(left)) + halves(values.subspan(left));
}

Located<float> located(std::span<const float> values, std::span<const float>::iterator found) {
  return {*found, found - values.begin()};
}

}  // namespace

float tree_sum(std::span<const float> values, Index cols) {
  std::vector<float> rows;
  for (; !values.empty(); values = values.subspan(cols)) rows.push_back(halves(values.first(cols)));
  return halves(rows) + 0.0f;
}

Located<float> plain_argmin(std::span<const float> values) {
  return located(values, std::ranges::min_element(values));
}

Located<float> plain_argmax(std::span<const float> values) {
  return located(values, std::ranges::max_element(values));
}

std::vector<std::vector<float>> lines_along(std::span<const float> values, std::span<const Index> extents,
                                            int axis) {
  Index inner = 1;
  for (const Index extent : extents.subspan(axis + 1)) inner *= extent;
  std::vector<std::vector<float>> lines(values.size() / extents[axis]);
  for (Index i = 0; i < std::ssize(values); ++i)
    lines[i / inner / extents[axis] * inner + i % inner].push_back(values[i]);
  return lines;
}

std::vector<float> rough_floats(Index count, unsigned seed) {
  std::vector<float> values;
  for (const double number : random_numbers(static_cast<std::size_t>(count), 1024, seed)) {
    const int whole = static_cast<int>(number);
    values.push_back(std::ldexp(static_cast<float>(whole % 64 - 31) / 7, whole / 64));
  }
  return values;
}

std::uint32_t plain_fingerprint(std::span<const float> values) {
  Fingerprint::State state = Fingerprint::identity();
  for (Index i = 0; i < std::ssize(values); ++i)
    state = Fingerprint::combine(state, Fingerprint::lift(values[i], i));
  return state.hash;
}

}  // namespace isogrid::test
