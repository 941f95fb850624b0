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

template <class T>
ISOGRID_HD ISOGRID_INLINE T least_of(const T& a, const T& b, const T& c) {
  return combine(Min{}, combine(Min{}, a, b), c);
}

template <class T>
ISOGRID_HD ISOGRID_INLINE T largest_of(const T& a, const T& b, const T& c) {
  return combine(Max{}, combine(Max{}, a, b), c);
}

template <class T>
ISOGRID_HD ISOGRID_INLINE T middle_of(const T& a, const T& b, const T& c) {
  return combine(Max{}, combine(Min{}, a, b), combine(Min{}, combine(Max{}, a, b), c));
}

struct MedianOfNine {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "median3x3", .cost = 3, .role = Role::rank};
  static constexpr Border default_border = Border::replicate;

  /// The median of the largest of the rows' least values, the median of their medians and the least of their
  /// largest.
  template <class P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const Window<P, 3, 3>& window) const {
    return make_pixel<P>([&](int c) {
      ChannelOf<P> least[3], middle[3], largest[3];
      unrolled<3>([&](int row) {
        const auto at = [&](int col) { return channel(window.values[row][col], c); };
        least[row] = least_of(at(0), at(1), at(2));
        middle[row] = middle_of(at(0), at(1), at(2));
        largest[row] = largest_of(at(0), at(1), at(2));
      });
      return middle_of(largest_of(least[0], least[1], least[2]), middle_of(middle[0], middle[1], middle[2]),
                       least_of(largest[0], largest[1], largest[2]));
    });
  }
};

/// Bose and Nelson's network of nine exchanges.
template <class T>
ISOGRID_HD ISOGRID_INLINE Run<T, 5> sorted_five(Run<T, 5> values) {
  const auto order = [&](int low, int high) {
    const T least = combine(Min{}, values[low], values[high]);
    values[high] = combine(Max{}, values[low], values[high]);
    values[low] = least;
  };
  order(0, 1), order(3, 4), order(2, 4), order(2, 3), order(0, 3), order(0, 2), order(1, 4), order(1, 3),
      order(1, 2);
  return values;
}

struct MedianOf25 {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "median5x5", .cost = 6, .role = Role::rank};
  static constexpr Border default_border = Border::replicate;

  /// With its columns and then its rows sorted, the median lies on one of the three longest rising diagonals.
  /// It is the median of the largest of the first, the median of the second and the least of the third.
  /// Compilers drop the exchanges that this does not need, and share the columns of adjacent windows.
  template <class P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const Window<P, 5, 5>& window) const {
    return make_pixel<P>([&](int c) {
      const auto columns = make_run<5>([&](int col) {
        return sorted_five(make_run<5>([&](int row) { return channel(window.values[row][col], c); }));
      });
      const auto rows = make_run<5>(
          [&](int row) { return sorted_five(make_run<5>([&](int col) { return columns[col][row]; })); });
      return middle_of(combine(Max{}, largest_of(rows[0][3], rows[1][2], rows[2][1]), rows[3][0]),
                       sorted_five(make_run<5>([&](int row) { return rows[row][4 - row]; }))[2],
                       combine(Min{}, least_of(rows[1][4], rows[2][3], rows[3][2]), rows[4][1]));
    });
  }
};

}  // namespace isogrid::detail
