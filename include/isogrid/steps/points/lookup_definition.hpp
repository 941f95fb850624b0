#pragma once

#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/chain/map_definition.hpp"
#include "isogrid/core/cast.hpp"

namespace isogrid::detail {

struct IntegerChannels;

/// Each channel becomes a number; or a pixel of one channel becomes a whole pixel, as under a color map.
template <class Entry>
struct Table {
  using Takes = IntegerChannels;
  static constexpr bool maps_colors = PixelTraits<Entry>::is_vec;

  const Entry* entries;
  int last;

  template <class Value>
    requires std::integral<ChannelOf<Value>> && (!maps_colors || channels_of<Value> == 1)
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Value& value) const {
    const auto entry = [&](int c) {
      return entries[static_cast<unsigned>(isogrid::clamp(saturate_cast<int>(channel(value, c)), 0, last))];
    };
    if constexpr (maps_colors)
      return entry(0);
    else
      return make_pixel<WithChannel<Value, Entry>>(entry);
  }
};

template <class Entry>
inline constexpr bool is_made_for_image<Table<Entry>> = true;

template <class Entry>
struct LookingUp {
  using Operation = Table<Entry>;

  BoundList<Entry> list;
  int last;

  ISOGRID_HD ISOGRID_INLINE Operation operation(Index) const { return {list.entries(), last}; }

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Mapped<decltype(before.image(item)), Operation>{before.image(item), operation(item)};
  }
};

}  // namespace isogrid::detail
