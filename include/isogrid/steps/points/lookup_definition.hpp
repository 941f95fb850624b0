#pragma once

#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/core/cast.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

struct IntegerChannels;

/// Each channel becomes a number; or a pixel of one channel becomes a whole pixel, as under a color map.
template <class Entry>
struct Table {
  using Takes = IntegerChannels;
  static constexpr bool maps_colors = PixelTraits<Entry>::is_vec;

  BoundList<Entry> entries;
  int last;

  template <class Value>
    requires std::integral<ChannelOf<Value>> && (!maps_colors || channels_of<Value> == 1)
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Value& value) const {
    const auto entry = [&](int c) {
      return entries[isogrid::clamp(saturate_cast<int>(channel(value, c)), 0, last)];
    };
    if constexpr (maps_colors)
      return entry(0);
    else
      return make_pixel<WithChannel<Value, Entry>>(entry);
  }
};

}  // namespace isogrid::detail
