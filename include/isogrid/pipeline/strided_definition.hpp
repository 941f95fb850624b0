#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/item_list_definition.hpp"

// Images at strides that no View has, as NumPy's slices and broadcasts make them.
namespace isogrid::detail {

struct StridedLayout {
  const std::byte* first;
  Index rows, cols;
  Index row_stride, col_stride, channel_stride;

  ISOGRID_HD ISOGRID_INLINE const std::byte* address(Index row, Index col, int channel) const {
    return first + row * row_stride + col * col_stride + channel * channel_stride;
  }
};

template <class T>
struct Strided {
  using Value = T;
  static constexpr Lineage lineage = {};
  static constexpr Offers offers = Offers::single_values;

  StridedLayout layout;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return layout.rows; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return layout.cols; }
  ISOGRID_HD ISOGRID_INLINE T at(Index row, Index col) const {
    return make_pixel<T>([&](int c) { return load<ChannelOf<T>>(layout.address(row, col, c)); });
  }
};

/// A list with an entry for each item; or else with one, which the others follow at `item_stride`.
struct StridedBatch {
  BoundList<StridedLayout> list;
  Index item_stride;
  bool is_list;

  ISOGRID_HD ISOGRID_INLINE StridedLayout operator[](Index item) const {
    StridedLayout layout = list[is_list ? item : 0];
    layout.first += item * item_stride;
    return layout;
  }
};

template <class T>
struct ReadingStrided {
  StridedBatch batch;

  ISOGRID_HD ISOGRID_INLINE Strided<T> image(Index item) const { return {batch[item]}; }
};

}  // namespace isogrid::detail
