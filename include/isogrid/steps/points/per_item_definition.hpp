#pragma once

#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/chain/map_definition.hpp"

namespace isogrid::detail {

template <class Op>
struct ApplyingEach {
  using Operation = Op;

  BoundPairs<Op> ops;

  ISOGRID_HD ISOGRID_INLINE const Op& operation(Index item) const { return ops.entries.in_place(item); }

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Mapped<decltype(before.image(item)), ForItem<Op>>{before.image(ops.input_item(item)),
                                                             for_item(operation(item), item)};
  }
};

/// The same for the definitions of any other step.
template <class Definition>
struct DefiningEach {
  BoundPairs<Definition> definitions;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return definitions.entries.in_place(item).image(BroadcastInput<Before>{before, definitions.broadcasts},
                                                    item);
  }
};

}  // namespace isogrid::detail
