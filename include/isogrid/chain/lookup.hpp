#pragma once

#include <concepts>
#include <vector>

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/core/cast.hpp"

namespace isogrid {

namespace detail {

struct IntegerChannels;

[[noreturn]] void throw_empty_table();

/// A step and not an operation, because its table has to be bound to an executor.
template <class Entry>
struct Lookup : Step {
  /// Each channel becomes a number; or a pixel of one channel becomes a whole pixel, as under a colour map.
  template <class Value>
  using Gives = std::conditional_t<PixelTraits<Entry>::is_vec, Entry, WithChannel<Value, Entry>>;
  using Takes = IntegerChannels;
  template <class Value>
  static constexpr bool takes =
      std::integral<ChannelOf<Value>> && (!PixelTraits<Entry>::is_vec || channels_of<Value> == 1);

  struct Table {
    BoundList<Entry> entries;
    int last;

    template <class Value>
    ISOGRID_HD ISOGRID_INLINE Gives<Value> operator()(const Value& value) const {
      const auto entry = [&](int c) {
        return entries[isogrid::clamp(saturate_cast<int>(channel(value, c)), 0, last)];
      };
      if constexpr (PixelTraits<Entry>::is_vec)
        return entry(0);
      else
        return make_pixel<Gives<Value>>(entry);
    }
  };

  ItemList<Entry> table;

  Shape shape(const Shape& input) const {
    if (table.size() == 0) throw_empty_table();
    return input;
  }

  Map<Table> bind(Binding& binding) const {
    return {{table.bind(binding, "table entries"), saturate_cast<int>(table.size() - 1)}};
  }
};

}  // namespace detail

/// Replaces each integer by its entry of the table: a list that the chain copies, or a view in the executor's
/// memory. An index beyond either end takes the entry at that end.
template <detail::List Table>
auto lookup(const Table& table) {
  return detail::Lookup<detail::EntryOf<Table>>{{}, detail::list_of(table)};
}

}  // namespace isogrid
