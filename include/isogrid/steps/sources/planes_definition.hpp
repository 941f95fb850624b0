#pragma once

#include "isogrid/steps/sources/read_definition.hpp"

namespace isogrid::detail {

/// An image in memory, with a plane for each channel.
template <class T, int N>
struct PlanarImage {
  using Value = Vec<T, N>;
  static constexpr Lineage lineage = {};
  static constexpr Offers offers = Offers::runs;

  Run<Packed<T>, N> planes;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return planes[0].rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return planes[0].cols(); }
  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return make_pixel<Value>([&](int c) { return planes[c].at(row, col); });
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const { return planes[0].has_runs(area); }

  template <int Length>
  ISOGRID_HD ISOGRID_INLINE Run<Value, Length> run(Index row, Index col) const {
    const auto runs = make_run<N>([&](int c) { return planes[c].template run<Length>(row, col); });
    return make_run<Length>([&](int i) { return make_pixel<Value>([&](int c) { return runs[c][i]; }); });
  }
};

template <class T, int Rank, int N>
struct ReadingPlanes {
  Run<Reading<T, Rank>, N> planes;

  ISOGRID_HD ISOGRID_INLINE PlanarImage<T, N> image(Index item) const {
    return {make_run<N>([&](int c) { return planes[c].image(item); })};
  }
};

template <class T, int Rank, int N>
struct ReadingPlanar {
  View<const T, Rank> view;

  ISOGRID_HD ISOGRID_INLINE PlanarImage<T, N> image(Index item) const {
    const Pitched<const T> rows = item_of<3>(view, item);
    return {make_run<N>([&](int c) {
      return Packed<T>{
          {rows.first + c * view.stride(Rank - 3), rows.pitch}, view.extent(Rank - 2), view.extent(Rank - 1)};
    })};
  }
};

}  // namespace isogrid::detail
