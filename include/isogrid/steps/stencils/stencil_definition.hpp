#pragma once

#include "isogrid/chain/border_definition.hpp"
#include "isogrid/chain/map_definition.hpp"

namespace isogrid {

/// The pixels around one pixel, which is `window(0, 0)`.
template <class T, int Rows, int Cols>
struct Window {
  using Value = T;

  T values[Rows][Cols];

  ISOGRID_HD ISOGRID_INLINE const T& operator()(int down, int right) const {
    return values[Rows / 2 + down][Cols / 2 + right];
  }
};

namespace detail {

inline constexpr int max_window_side = 31;

/// The window whose values are `value_at(row, col)`, counted from its corner.
template <class T, int Rows, int Cols, class F>
ISOGRID_HD ISOGRID_INLINE Window<T, Rows, Cols> make_window(const F& value_at) {
  Window<T, Rows, Cols> window;
  unrolled<Rows>(
      [&](int row) { unrolled<Cols>([&](int col) { window.values[row][col] = value_at(row, col); }); });
  return window;
}

// A built-in function of one row or one column also has `slide<N, Side>(pixel_at)`: its results for the N
// windows that start at pixels 0, 1 and so on.

/// That, for an associative `fold`. The windows share their middle, so each pixel is folded in about once.
template <int N, int Side, class At, class Fold>
ISOGRID_HD ISOGRID_INLINE auto sliding_fold(const At& pixel_at, const Fold& fold) {
  if constexpr (Side < N) {
    const auto pixels = make_run<N + Side - 1>(pixel_at);
    return make_run<N>([&](int n) {
      auto result = pixels[n];
      unrolled<Side - 1>([&](int i) { result = fold(result, pixels[n + 1 + i]); });
      return result;
    });
  } else {
    auto results = make_run<N>(pixel_at);
    // Each up to the end of the first window, and then what lies beyond that.
    unrolled<Side - N>([&](int i) { results[N - 1] = fold(results[N - 1], pixel_at(N + i)); });
    unrolled<N - 1>([&](int i) { results[N - 2 - i] = fold(results[N - 2 - i], results[N - 1 - i]); });
    auto beyond = pixel_at(Side);
    unrolled<N - 1>([&](int i) {
      if (i > 0) beyond = fold(beyond, pixel_at(Side + i));
      results[i + 1] = fold(results[i + 1], beyond);
    });
    return results;
  }
}

/// The type in which to keep the input of a window function. One that starts by converting it all to floats
/// says so, and each pixel is then converted once and not for every window.
template <class F, class Value>
using KeptAs = std::conditional_t<traits_of<F>.works_in_floats, WithChannel<Value, float>, Value>;

/// `fold` without a branch, for rows that are counted from one inside the image and lie less than its height
/// outside it. A row beyond an end becomes that end's sum, less `slope` times itself.
struct RowMirror {
  int slope, top_sum, bottom_sum;

  ISOGRID_HD ISOGRID_INLINE int operator()(int down) const {
    return down < 0 ? max(down, top_sum - slope * down) : min(down, bottom_sum - slope * down);
  }
};

template <class Input, class F, int Rows, int Cols, class B>
struct Windowed {
  using Neighbours = Window<typename Input::Value, Rows, Cols>;
  using Value = ResultOf<F, Neighbours>;
  static constexpr Lineage lineage =
      Input::lineage.after_window(Rows, Cols, sizeof(typename Input::Value), traits_of<F>.built_in);
  static constexpr Offers offers = lineage.windows_are_small() ? Offers::runs : Offers::single_values;
  static constexpr bool needs_tile = Input::lineage.window_needs_tile(Rows, Cols, traits_of<F>.built_in);
  /// Whether its runs go up to the top and the bottom.
  static constexpr bool mirrors_rows = !needs_tile && Rows > 1 && std::same_as<B, Border>;

  Input input;
  HeldByImage<F> function;
  B border;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return input.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return input.cols(); }

  /// A real loop, so that stencils in a row do not multiply their code.
  ISOGRID_HD Value at(Index row, Index col) const {
    // Each end of a row of tiles has some of these, and must not wait for their loads one by one.
    if constexpr (mirrors_rows)
      if (rows() > Rows / 2)
        return call_at(
            function,
            make_window<typename Input::Value, Rows, 1>([&, mirror = mirror_at(row)](int down, int) {
              return input.at(row + mirror(down - Rows / 2), col);
            }),
            row, col);
    Neighbours window;
    ISOGRID_NO_UNROLL
    for (int i = 0; i < Rows * Cols; ++i)
      window.values[i / Cols][i % Cols] =
          bordered_at(input, row + i / Cols - Rows / 2, col + i % Cols - Cols / 2, border);
    return call_at(function, window, row, col);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& part) const {
    if constexpr (!needs_tile && Rows > 1)  // A patch steps down its rows in ints.
      if (input.memory.pitch > std::numeric_limits<int>::max() / max_window_side) return false;
    if constexpr (mirrors_rows)
      return rows() > Rows / 2 &&
             has_runs_inside(input, {max(part.top - Rows / 2, Index{0}), part.left,
                                     min(part.bottom + Rows / 2, rows() - 1), part.right});
    return has_runs_inside(
        input, {part.top - Rows / 2, part.left - Cols / 2, part.bottom + Rows / 2, part.right + Cols / 2});
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    using T = KeptAs<F, typename Input::Value>;
    const auto rows = make_run<Rows>(
        [&](int down) { return kept<N + Cols - 1>(row + mirror_at(row)(down - Rows / 2), col - Cols / 2); });
    return make_run<N>([&](int i) {
      return call_at(function,
                     make_window<T, Rows, Cols>([&](int down, int right) { return rows[down][i + right]; }),
                     row, col + i);
    });
  }

  /// For an image that is taller than half of the window.
  ISOGRID_HD ISOGRID_INLINE RowMirror mirror_at(Index row) const {
    constexpr Index far = 2 * max_window_side;
    if constexpr (mirrors_rows) {
      const auto above = static_cast<int>(min(row, far)),
                 below = static_cast<int>(min(rows() - 1 - row, far));
      const int gap = border == Border::reflect ? 1 : 0;
      if (border == Border::replicate) return {0, -above, below};
      return {1, -2 * above - gap, 2 * below + gap};
    }
    return {0, -far, far};
  }

 private:
  template <int N>
  ISOGRID_HD ISOGRID_INLINE auto kept(Index row, Index col) const {
    if constexpr (traits_of<F>.works_in_floats)
      return floats_of<N>(input, row, col);
    else
      return run_of<N>(input, row, col);
  }
};

template <class F, int Rows, int Cols, class B>
struct Windowing {
  F function;
  B border;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Windowed<decltype(before.image(item)), ForItem<F>, Rows, Cols, B>{
        before.image(item), for_item(function, item), border};
  }
};

template <class F, int Rows, int Cols, class B>
inline constexpr bool trivially_copyable<Windowing<F, Rows, Cols, B>> = trivially_copyable<F>;

}  // namespace detail

}  // namespace isogrid
