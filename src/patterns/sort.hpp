#pragma once

#include "isogrid/patterns/sort.hpp"

// What the sorts of the CPU and of a grid share. A view has one row or several.
namespace isogrid::detail {

KeyOrder order_of(const PixelType& key, SortOrder order);

inline Index rows_in(const Region& view) { return view.rank == 2 ? view.extents[0] : 1; }
inline Index length_of(const Region& view) { return view.extents[view.rank - 1]; }

inline SortedRows rows_of(const std::optional<Region>& view) {
  return view ? SortedRows{view->data, view->strides[0]} : SortedRows{};
}

}  // namespace isogrid::detail
