#pragma once

#include "isogrid/chain/border_definition.hpp"
#include "isogrid/chain/image.hpp"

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

/// The type in which to keep the input of a window function. One that starts by converting it all to floats
/// says so, and each pixel is then converted once and not for every window.
template <class F, class Value>
using KeptAs = std::conditional_t<traits_of<F>.works_in_floats, WithChannel<Value, float>, Value>;

template <class Input, class F, int Rows, int Cols, class B>
struct Windowed {
  using Neighbours = Window<typename Input::Value, Rows, Cols>;
  using Value = ResultOf<F, Neighbours>;
  static constexpr Lineage lineage = Input::lineage.after_window(Rows * Cols, sizeof(typename Input::Value));
  static constexpr Offers offers = lineage.windows_are_small() ? Offers::runs : Offers::single_values;

  Input input;
  const F& function;
  B border;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return input.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return input.cols(); }

  /// A real loop, so that stencils in a row do not multiply their code.
  ISOGRID_HD Value at(Index row, Index col) const {
    Neighbours window;
    ISOGRID_NO_UNROLL
    for (int i = 0; i < Rows * Cols; ++i)
      window.values[i / Cols][i % Cols] =
          bordered_at(input, row + i / Cols - Rows / 2, col + i % Cols - Cols / 2, border);
    return call_user(function, window);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& part) const {
    return has_runs_inside(
        input, {part.top - Rows / 2, part.left - Cols / 2, part.bottom + Rows / 2, part.right + Cols / 2});
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    using T = KeptAs<F, typename Input::Value>;
    const auto rows =
        make_run<Rows>([&](int down) { return kept<N + Cols - 1>(row + down - Rows / 2, col - Cols / 2); });
    return make_run<N>([&](int i) {
      return call_user(
          function, make_window<T, Rows, Cols>([&](int down, int right) { return rows[down][i + right]; }));
    });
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
    return Windowed<decltype(before.image(item)), F, Rows, Cols, B>{before.image(item), function, border};
  }
};

template <class F, int Rows, int Cols, class B>
inline constexpr bool trivially_copyable<Windowing<F, Rows, Cols, B>> = trivially_copyable<F>;

}  // namespace detail

}  // namespace isogrid
