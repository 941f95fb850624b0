#pragma once

#include "isogrid/chain/sink_definition.hpp"

namespace isogrid::detail {

template <class T, int Rank>
struct Writing {
  View<T, Rank> view;

  ISOGRID_HD ISOGRID_INLINE PackedOutput<T> image(Index item) const { return {item_of<2>(view, item)}; }
};

}  // namespace isogrid::detail
