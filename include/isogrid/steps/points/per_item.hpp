#pragma once

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/points/per_item_definition.hpp"

namespace isogrid {

namespace detail {

template <class Op>
struct MapEach : PointStep<Op> {
  static constexpr StepTraits traits{
      .name = "per_item",
      .cost = traits_of<Op>.cost,
      .channels = traits_of<Op>.channels == ChannelUse::permuted ? ChannelUse::mixed : traits_of<Op>.channels,
      .role = Role::per_item,
      .broadcasts = true,
      .built_in = traits_of<Op>.built_in};

  PairedList<Op> ops;

  Shape shape(const Shape& input) { return ops.pair_with(input, "per_item", "operations"); }

  ApplyingEach<Op> bind(Binding& binding) const { return {ops.bind(binding, "operations")}; }
};

}  // namespace detail

/// A point operation with parameters of its own for each item: a list or a View of operations of one type,
/// paired with images as the boxes of `crop` are.
template <detail::List Operations>
auto per_item(const Operations& operations) {
  using Op = detail::EntryOf<Operations>;
  static_assert(
      std::is_trivially_copyable_v<Op> && std::is_default_constructible_v<Op>,
      "isogrid: the operations of per_item are plain structs, which hold their parameters by value");
  return detail::MapEach<Op>{{}, {detail::list_of(operations)}};
}

}  // namespace isogrid
