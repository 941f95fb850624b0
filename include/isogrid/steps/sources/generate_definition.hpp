#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/core/extents.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

template <class F, int Rank, class Axes = std::make_integer_sequence<int, Rank>>
struct Generated;

template <class F, int Rank, int... Axis>
struct Generated<F, Rank, std::integer_sequence<int, Axis...>> {
  using Value = std::remove_cvref_t<std::invoke_result_t<const F&, typename AxisIndex<Axis>::Type...>>;
  static constexpr Lineage lineage = {};
  static constexpr Offers offers = Offers::single_values;

  const F& function;
  Coord<Rank> origin;
  Index height, width;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }

  ISOGRID_HD ISOGRID_INLINE Value at([[maybe_unused]] Index row, Index col) const {
    Coord<Rank> place = origin;
    if constexpr (Rank > 1) place[Rank - 2] = row;
    place[Rank - 1] = col;
    return call_user(function, Index{place[Axis]}...);
  }
};

template <class F, int Rank>
struct Generating {
  Extents<Rank> extents;
  F function;

  ISOGRID_HD ISOGRID_INLINE Generated<F, Rank> image([[maybe_unused]] Index item) const {
    Coord<Rank> origin;
    ISOGRID_UNROLL
    for (int axis = Rank - 3; axis > 0; --axis) {
      origin[axis] = item % extents[axis];
      item /= extents[axis];
    }
    origin[0] = item;
    return {function, origin, Rank > 1 ? extents[max(Rank - 2, 0)] : 1, extents[Rank - 1]};
  }
};

template <class F, int Rank>
inline constexpr bool trivially_copyable<Generating<F, Rank>> = trivially_copyable<F>;

}  // namespace isogrid::detail
