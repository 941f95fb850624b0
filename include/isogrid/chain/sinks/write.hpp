#pragma once

#include <type_traits>

#include "isogrid/chain/binding.hpp"
#include "isogrid/chain/pitched.hpp"
#include "isogrid/chain/shape.hpp"
#include "isogrid/chain/sinks/sink.hpp"
#include "isogrid/memory/wide_access.hpp"

namespace isogrid {

namespace detail {

template <class T>
struct PackedOutput {
  using Channel = ChannelOf<T>;

  Pitched<T> memory;

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE void put(Index row, Index col, const Value& value) const {
    store(memory.address(row, col), stored_as<T>(value));
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_run(Index row, Index col, const Run<Value, N>& run) const {
    store_wide(memory.address(row, col), make_run<N>([&](int i) { return stored_as<T>(run[i]); }));
  }
};

template <class T, int Rank>
struct Write {
  using Takes = T;
  template <class Value>
  static constexpr bool takes = Storable<Value, T>;

  View<T, Rank> view;

  template <class Value>
  Write bind(Binding& binding, const Shape& shape) const {
    shape.require_fit(view.extents(), 0, "write");
    binding.writes(region_of(view));
    return *this;
  }

  ISOGRID_HD ISOGRID_INLINE PackedOutput<T> image(Index item) const { return {item_of<2>(view, item)}; }
};

}  // namespace detail

/// The sink for packed pixels: `{rows, cols}`, or `{items, rows, cols}` (NHWC). Channels of another type are
/// converted as by `saturate_cast`.
template <class T, int Rank>
auto write([[maybe_unused]] View<T, Rank> view) {
  static_assert(!std::is_const_v<T>, "isogrid: write needs a view that is not const");
  if constexpr (std::is_const_v<T>)
    return detail::BrokenSink{};
  else
    return detail::Write<T, Rank>{view};
}

}  // namespace isogrid
