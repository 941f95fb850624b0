#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/memory/view.hpp"

namespace isogrid::detail {

/// The rows of one image, addressed in bytes because they need not be aligned.
template <class T>
struct Pitched {
  using Byte = ConstLike<T, std::byte>;

  Byte* first;
  Index pitch;

  ISOGRID_HD ISOGRID_INLINE Byte* address(Index row, Index col) const {
    return first + row * pitch + col * Index{sizeof(T)};
  }
};

/// An item of a view whose last `ItemRank` axes make up one item, and whose others count the items.
template <int ItemRank, class T, int Rank>
ISOGRID_HD ISOGRID_INLINE Pitched<T> item_of(const View<T, Rank>& view, [[maybe_unused]] Index item) {
  Pitched<T> rows{reinterpret_cast<typename Pitched<T>::Byte*>(view.data()), 0};
  if constexpr (Rank > 1) rows.pitch = view.stride(Rank - 2);
  if constexpr (Rank > ItemRank) {
    ISOGRID_UNROLL
    for (int axis = Rank - ItemRank - 1; axis > 0; --axis) {
      rows.first += item % view.extent(axis) * view.stride(axis);
      item /= view.extent(axis);
    }
    rows.first += item * view.stride(0);
  }
  return rows;
}

}  // namespace isogrid::detail
