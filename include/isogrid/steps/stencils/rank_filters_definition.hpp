#pragma once

#include "isogrid/ops/functional.hpp"
#include "isogrid/steps/stencils/stencil_definition.hpp"

namespace isogrid::detail {

template <class Pick>
struct PickFromWindow {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{
      .name = std::same_as<Pick, Min> ? "erode" : "dilate", .cost = 2, .role = Role::rank};

  template <class P, int Rows, int Cols>
  ISOGRID_HD ISOGRID_INLINE P operator()(const Window<P, Rows, Cols>& window) const {
    return make_pixel<P>([&](int c) {
      // In order, so that any grouping picks the same of 0 and -0.
      auto best = channel(window.values[0][0], c);
      unrolled<Rows * Cols>(
          [&](int i) { best = combine(Pick{}, best, channel(window.values[i / Cols][i % Cols], c)); });
      return best;
    });
  }

  template <int N, int Side, class At>
  ISOGRID_HD ISOGRID_INLINE static auto slide(const At& pixel_at) {
    return sliding_fold<N, Side>(pixel_at, []<class P>(const P& earlier, const P& later) {
      return make_pixel<P>([&](int c) { return combine(Pick{}, channel(earlier, c), channel(later, c)); });
    });
  }
};

/// The median of the largest of three rows' least values, the median of their medians and the least of their
/// largest. `at(row, col)` gives the nine, which may be numbers or vectors of them.
template <class At, class Low, class High>
ISOGRID_HD ISOGRID_INLINE auto median_of_nine(const At& at, const Low& low, const High& high) {
  using T = decltype(at(0, 0));
  T least[3], middle[3], largest[3];
  ISOGRID_UNROLL
  for (int row = 0; row < 3; ++row) {
    const T lower = low(at(row, 0), at(row, 1)), higher = high(at(row, 0), at(row, 1));
    least[row] = low(lower, at(row, 2));
    middle[row] = high(lower, low(higher, at(row, 2)));
    largest[row] = high(higher, at(row, 2));
  }
  const T a = high(high(least[0], least[1]), least[2]),
          b = high(low(middle[0], middle[1]), low(high(middle[0], middle[1]), middle[2])),
          c = low(low(largest[0], largest[1]), largest[2]);
  return high(low(a, b), low(high(a, b), c));
}

struct MedianOfNine {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "median3x3", .cost = 3, .role = Role::rank};
  static constexpr Border default_border = Border::replicate;

  template <class P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const Window<P, 3, 3>& window) const {
    using T = ChannelOf<P>;
    return make_pixel<P>([&](int c) {
      return median_of_nine([&](int row, int col) -> T { return channel(window.values[row][col], c); },
                            [](T a, T b) { return combine(Min{}, a, b); },
                            [](T a, T b) { return combine(Max{}, a, b); });
    });
  }
};

}  // namespace isogrid::detail
