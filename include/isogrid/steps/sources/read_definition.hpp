#pragma once

#include "isogrid/chain/packed_image.hpp"

namespace isogrid::detail {

template <class T, int Rank>
struct Reading {
  View<const T, Rank> view;

  ISOGRID_HD ISOGRID_INLINE Packed<T> image(Index item) const {
    return {item_of<2>(view, item), Rank > 1 ? view.extent(max(Rank - 2, 0)) : 1, view.extent(Rank - 1)};
  }
};

}  // namespace isogrid::detail
