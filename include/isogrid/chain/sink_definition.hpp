#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/chain/pitched.hpp"
#include "isogrid/core/cast.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/memory/wide_store.hpp"

// The definition of a sink has `image(item)`, which gives an output. That has
//
//   using Element;                           what it stores side by side
//   static constexpr int rows_at_once = 1;
//   void put(row, col, value) const;
//   void put_run(row, col, run) const;       the same for adjacent values
//
// One that blends neighbours, as chroma does, has instead of those two
//
//   static constexpr int rows_at_once = 2;
//   void put_pair(area, upper, lower) const;      two runs of even length, at an even row and column
//
// The area is the part of the runs that is in the image: one row or two, and all their columns or the first
// of two. Beyond it the runs repeat its last row and column.
namespace isogrid::detail {

/// `put_pair` for any output.
template <class Output, class Value, int N>
ISOGRID_HD ISOGRID_INLINE void put_pair_to(const Output& output, const Area& area, const Run<Value, N>& upper,
                                           const Run<Value, N>& lower) {
  if constexpr (Output::rows_at_once == 2) {
    output.put_pair(area, upper, lower);
  } else {
    const auto put_row = [&](Index row, const Run<Value, N>& run) {
      if (area.right > area.left)
        output.put_run(row, area.left, run);
      else
        output.put(row, area.left, run[0]);
    };
    put_row(area.top, upper);
    if (area.bottom > area.top) put_row(area.bottom, lower);
  }
}

/// Sinks convert the type of channels, but never their number.
template <class Value, class Element>
concept Storable = std::same_as<Value, Element> ||
                   (Pixel<Value> && Pixel<Element> && channels_of<Value> == channels_of<Element>);

template <class Element, class Value>
ISOGRID_HD ISOGRID_INLINE Element stored_as(const Value& value) {
  if constexpr (std::same_as<Value, Element>)
    return value;
  else
    return make_pixel<Element>([&](int c) { return saturate_cast<ChannelOf<Element>>(channel(value, c)); });
}

/// Stores a run as elements of that type.
template <class Element, class Value, int N>
ISOGRID_HD ISOGRID_INLINE void store_run(std::byte* address, const Run<Value, N>& run) {
  if constexpr (std::same_as<Value, Element>)
    store_wide(address, run);
  else if constexpr (std::same_as<ChannelOf<Value>, float> &&
                     std::same_as<ChannelOf<Element>, std::uint8_t> && N * channels_of<Value> % 4 == 0)
    store_as_bytes(address, run);
  else
    store_wide(address, make_run<N>([&](int i) { return stored_as<Element>(run[i]); }));
}

/// `put_run`, as far as the run lies left of `cols`.
template <class Output, class Value, int N>
ISOGRID_HD ISOGRID_INLINE void put_run_up_to(Index cols, const Output& output, Index row, Index col,
                                             const Run<Value, N>& run) {
  if (col + N <= cols) return output.put_run(row, col, run);
  unrolled<N - 1>([&](int i) {
    if (col + i < cols) output.put(row, col + i, run[i]);
  });
}

template <class T>
struct PackedOutput {
  using Element = T;
  static constexpr int rows_at_once = 1;

  Pitched<T> memory;

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE void put(Index row, Index col, const Value& value) const {
    store(memory.address(row, col), stored_as<T>(value));
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_run(Index row, Index col, const Run<Value, N>& run) const {
    store_run<T>(memory.address(row, col), run);
  }
};

}  // namespace isogrid::detail
