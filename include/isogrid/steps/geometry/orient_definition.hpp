#pragma once

#include "isogrid/chain/image.hpp"

namespace isogrid::detail {

/// The input, mirrored along its own axes.
template <class Input>
struct Flipped {
  using Value = typename Input::Value;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::address);
  static constexpr Offers offers = Offers::runs;

  Input input;
  bool left_right, up_down;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return input.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return input.cols(); }

  ISOGRID_HD ISOGRID_INLINE Area input_area(const Area& area) const {
    return {up_down ? rows() - 1 - area.bottom : area.top, left_right ? cols() - 1 - area.right : area.left,
            up_down ? rows() - 1 - area.top : area.bottom, left_right ? cols() - 1 - area.left : area.right};
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const Area source = input_area({row, col, row, col});
    return input.at(source.top, source.left);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return detail::has_runs(input, input_area(area));
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    const Area source = input_area({row, col, row, col + N - 1});
    const auto values = run_of<N>(input, source.top, source.left);
    return make_run<N>([&](int i) { return select(left_right, values[N - 1 - i], values[i]); });
  }
};

/// The input with its axes exchanged, or else as it is.
template <class Input>
struct Transposed {
  using Value = typename Input::Value;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::address);
  static constexpr Offers offers = Offers::single_values;

  Input input;
  bool exchanged;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return exchanged ? input.cols() : input.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return exchanged ? input.rows() : input.cols(); }
  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return input.at(exchanged ? col : row, exchanged ? row : col);
  }
};

struct Flipping {
  bool left_right, up_down;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Flipped<decltype(before.image(item))>{before.image(item), left_right, up_down};
  }
};

/// A flip, and then perhaps a transposition.
struct Turning {
  Flipping flip;
  bool exchanged;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Transposed<decltype(flip.image(before, item))>{flip.image(before, item), exchanged};
  }
};

}  // namespace isogrid::detail
