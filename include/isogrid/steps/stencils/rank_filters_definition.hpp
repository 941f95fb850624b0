#pragma once

#include "isogrid/ops/functional.hpp"
#include "isogrid/steps/stencils/stencil_definition.hpp"

namespace isogrid::detail {

template <class Pick>
struct PickFromWindow {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = std::same_as<Pick, Min> ? "erode" : "dilate", .cost = 5};

  template <class P, int Rows, int Cols>
  ISOGRID_HD ISOGRID_INLINE P operator()(const Window<P, Rows, Cols>& window) const {
    return make_pixel<P>([&](int c) {
      auto best = channel(window(0, 0), c);
      unrolled<Rows * Cols>(
          [&](int i) { best = combine(Pick{}, best, channel(window.values[i / Cols][i % Cols], c)); });
      return best;
    });
  }
};

struct MedianOfNine {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "median3x3", .cost = 3};
  static constexpr Border default_border = Border::replicate;

  /// The median of the largest of the rows' least values, the median of their medians and the least of their
  /// largest.
  template <class P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const Window<P, 3, 3>& window) const {
    using T = ChannelOf<P>;
    const auto low = [](T a, T b) { return combine(Min{}, a, b); };
    const auto high = [](T a, T b) { return combine(Max{}, a, b); };
    const auto least = [&](T a, T b, T d) { return low(low(a, b), d); };
    const auto largest = [&](T a, T b, T d) { return high(high(a, b), d); };
    const auto median = [&](T a, T b, T d) { return high(low(a, b), low(high(a, b), d)); };
    return make_pixel<P>([&](int c) {
      const auto across_rows = [&](const auto& outer, const auto& inner) {
        const auto of_row = [&](int down) {
          return inner(channel(window(down, -1), c), channel(window(down, 0), c),
                       channel(window(down, 1), c));
        };
        return outer(of_row(-1), of_row(0), of_row(1));
      };
      return median(across_rows(largest, least), across_rows(median, median), across_rows(least, largest));
    });
  }
};

}  // namespace isogrid::detail
