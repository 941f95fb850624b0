#pragma once

#include "isogrid/steps/stencils/stencil_definition.hpp"

namespace isogrid::detail {

template <int Rows, int Cols>
struct WeightedSum {
  using Takes = AnyPixel;
  static constexpr const char* pass_name = Rows == 1 ? "filter across" : "filter down";
  static constexpr StepTraits traits{.name = Rows > 1 && Cols > 1 ? "convolve" : pass_name,
                                     .role = Role::weighted_sum,
                                     .works_in_floats = true};

  float weights[Rows * Cols];

  template <class P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, float> operator()(const Window<P, Rows, Cols>& window) const {
    WithChannel<P, float> total{};
    unrolled<Rows>([&](int row) {
      unrolled<Cols>(
          [&](int col) { total = add_weighted(total, window.values[row][col], weights[row * Cols + col]); });
    });
    return total;
  }

  /// Each pixel goes into all its sums as it comes, so that few are live at a time.
  template <int N, int Side, class At>
  ISOGRID_HD ISOGRID_INLINE auto slide(const At& pixel_at) const {
    Run<WithChannel<decltype(pixel_at(0)), float>, N> totals{};
    unrolled<N + Side - 1>([&](int i) {
      const auto pixel = pixel_at(i);
      unrolled<N>([&](int n) {
        if (i >= n && i - n < Side)
          totals[n] = add_weighted(totals[n], pixel, weights[clamp(i - n, 0, Side - 1)]);
      });
    });
    return totals;
  }
};

}  // namespace isogrid::detail
