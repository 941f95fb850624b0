#pragma once

#include <type_traits>
#include <utility>

#include "isogrid/chain/chain.hpp"
#include "isogrid/core/extents.hpp"

namespace isogrid {

namespace detail {

template <class F, int Rank, class Axes = std::make_integer_sequence<int, Rank>>
struct Generated;

template <class F, int Rank, int... Axis>
struct Generated<F, Rank, std::integer_sequence<int, Axis...>> {
  using Value = std::remove_cvref_t<std::invoke_result_t<const F&, typename AxisIndex<Axis>::Type...>>;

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
struct Generate {
  using Value = typename Generated<F, Rank>::Value;

  Extents<Rank> extents;
  F function;

  Shape shape() const { return Shape{extents}; }
  Generate bind(Binding&) const { return *this; }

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
inline constexpr bool travels_as_bytes<Generate<F, Rank>> = travels_as_bytes<F>;

}  // namespace detail

/// Starts a chain whose values are in no memory: `function(i)`, `function(row, col)` and so on, with one
/// Index for each axis. The function may be called more than once for a position, and in any order.
template <int Rank, class F>
auto generate([[maybe_unused]] Extents<Rank> extents, [[maybe_unused]] F function) {
  constexpr bool fits =
      std::is_class_v<F> && detail::takes_indexes<const F>(std::make_integer_sequence<int, Rank>{});
  static_assert(fits, "isogrid: generate takes a functor whose const operator() has one Index for each axis");
  if constexpr (fits)
    return detail::start_chain(detail::Generate<F, Rank>{extents, std::move(function)});
  else
    return detail::BrokenChain{};
}

template <detail::Integer I, class F>
auto generate(I length, F function) {
  return isogrid::generate(Extents{length}, std::move(function));
}

}  // namespace isogrid
