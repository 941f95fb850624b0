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
};

}  // namespace isogrid::detail
