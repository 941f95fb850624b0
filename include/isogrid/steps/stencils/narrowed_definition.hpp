#pragma once

#include "isogrid/steps/stencils/stencil_definition.hpp"

namespace isogrid::detail {

/// For a function that applies a built-in window function. Only a rank filter's fast path suits that too.
constexpr StepTraits around_window_function(StepTraits traits) {
  if (traits.role != Role::rank) traits.role = Role::none;
  return traits;
}

/// A sum or an extreme over the middle `side` values of a row or a column.
template <class F, int Rows, int Cols>
struct Narrowed {
  using Takes = typename F::Takes;
  static constexpr StepTraits traits = around_window_function(F::traits);

  F function;
  int side;

  /// The other values become zeros in a sum, and repeat the outermost ones that count in an extreme.
  template <class P>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Window<P, Rows, Cols>& whole) const {
    constexpr int middle = Rows * Cols / 2;
    auto line = make_run<Rows * Cols>([&](int i) { return whole.values[i / Cols][i % Cols]; });
    unrolled<middle>([&](int inner) {
      if (2 * inner + 1 < side) return;
      line[middle - inner - 1] = traits.role == Role::rank ? line[middle - inner] : P{};
      line[middle + inner + 1] = traits.role == Role::rank ? line[middle + inner] : P{};
    });
    return function(make_window<P, Rows, Cols>([&](int down, int right) { return line[down + right]; }));
  }

  template <int N, int Side, class At>
  ISOGRID_HD ISOGRID_INLINE auto slide(const At& pixel_at) const {
    return make_run<N>([&](int n) {
      return (*this)(make_window<decltype(pixel_at(0)), Rows, Cols>(
          [&](int down, int right) { return pixel_at(n + down + right); }));
    });
  }
};

}  // namespace isogrid::detail
