#pragma once

#include "isogrid/chain/sink_definition.hpp"

namespace isogrid::detail {

template <class T>
struct EvenlySpacedPlanes {
  Pitched<T> first;
  Index stride;

  ISOGRID_HD ISOGRID_INLINE Pitched<T> operator[](int plane) const {
    return {first.first + plane * stride, first.pitch};
  }
};

template <class T, class Planes>
struct PlanarOutput {
  using Element = T;
  static constexpr int rows_at_once = 1;

  Planes planes;

  ISOGRID_HD ISOGRID_INLINE std::byte* address(int plane, Index row, Index col) const {
    return planes[plane].address(row, col);
  }

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE void put(Index row, Index col, const Value& value) const {
    unrolled<channels_of<Value>>(
        [&](int c) { store(address(c, row, col), stored_as<T>(channel(value, c))); });
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_run(Index row, Index col, const Run<Value, N>& run) const {
    unrolled<channels_of<Value>>([&](int c) {
      store_run<T>(address(c, row, col), make_run<N>([&](int i) { return channel(run[i], c); }));
    });
  }
};

template <class T, int Rank>
struct WritingPlanar {
  View<T, Rank> view;

  ISOGRID_HD ISOGRID_INLINE PlanarOutput<T, EvenlySpacedPlanes<T>> image(Index item) const {
    return {{item_of<3>(view, item), view.stride(Rank - 3)}};
  }
};

template <class T, int Rank, int N>
struct WritingPlanes {
  Run<View<T, Rank>, N> views;

  ISOGRID_HD ISOGRID_INLINE PlanarOutput<T, Run<Pitched<T>, N>> image(Index item) const {
    return {make_run<N>([&](int c) { return item_of<2>(views[c], item); })};
  }
};

}  // namespace isogrid::detail
