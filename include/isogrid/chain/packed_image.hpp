#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/pitched.hpp"

namespace isogrid::detail {

/// An image in memory, with the channels of each pixel side by side.
template <class T>
struct Packed {
  using Value = T;
  static constexpr Lineage lineage = Lineage::of_memory();
  static constexpr Offers offers = SmallUnsigned<ChannelOf<T>> ? Offers::blends : Offers::runs;

  Pitched<const T> memory;
  Index height, width;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }
  ISOGRID_HD ISOGRID_INLINE T at(Index row, Index col) const { return load<T>(memory.address(row, col)); }

  /// Everywhere but at the two ends of the image, where a wide load could read outside it.
  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    if constexpr (sizeof(T) % 4 == 0)  // Whole words need no margin.
      if (aligned(memory.first, 4) && memory.pitch % 4 == 0) return area.left >= 0 && area.right < width;
    constexpr Index margin = divide_up(Index{wide_load_margin}, Index{sizeof(T)});
    if (area.top > 0 && area.bottom < height - 1 && width >= margin) return true;
    return area.left >= margin && area.right < width - margin;
  }

  ISOGRID_HD ISOGRID_INLINE bool has_blends(const Area& area) const { return has_runs(area); }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<T, N> run(Index row, Index col) const {
    return load_wide<T, N>(memory.address(row, col));
  }

  ISOGRID_HD ISOGRID_INLINE auto blend(Index row, Index col, float weight) const
    requires SmallUnsigned<ChannelOf<T>>
  {
    const auto pair = load_biased<ChannelOf<T>, 2 * channels_of<T>>(memory.address(row, col));
    return make_pixel<WithChannel<T, float>>([&](int c) {
      return isogrid::fma(weight, pair[channels_of<T> + c] - pair[c], pair[c] - integer_bias);
    });
  }
};

}  // namespace isogrid::detail
