#pragma once

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/points/lookup_definition.hpp"

namespace isogrid {

namespace detail {

[[noreturn]] void throw_empty_table();

/// A step and not an operation, because its table has to be bound to an executor.
template <class Entry>
struct Lookup : PointStep<Table<Entry>> {
  static constexpr StepTraits traits{
      .name = "lookup",
      .cost = 60,
      .channels = Table<Entry>::maps_colors ? ChannelUse::mixed : ChannelUse::alike,
      .has_list = true};

  ItemList<Entry> table;

  Shape shape(const Shape& input) const {
    if (table.size() == 0) throw_empty_table();
    return input;
  }

  LookingUp<Entry> bind(Binding& binding) const {
    return {table.bind(binding, "table entries"), saturate_cast<int>(table.size() - 1)};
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
