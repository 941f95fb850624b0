#pragma once

#include <concepts>
#include <type_traits>

#include "isogrid/chain/sinks/sink.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {

namespace detail {

template <class F>
struct ConsumedOutput {
  using Channel = float;

  const F& function;
  Index item;

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE void put(Index row, Index col, const Value& value) const {
    call_user(function, item, row, col, value);
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_run(Index row, Index col, const Run<Value, N>& run) const {
    unrolled<N>([&](int i) { put(row, col + i, run[i]); });
  }
};

struct ItemRowColAndValue;

template <class F>
struct Consume {
  using Takes = ItemRowColAndValue;
  template <class Value>
  static constexpr bool takes =
      std::is_class_v<F> && std::invocable<const F&, Index, Index, Index, const Value&> &&
      !narrows_any<F, bool, bool, bool, Value>();

  F function;

  template <class Value>
  Consume bind(Binding&, const Shape& shape) const {
    shape.require_uniform();
    return *this;
  }

  ISOGRID_HD ISOGRID_INLINE ConsumedOutput<F> image(Index item) const { return {function, item}; }
};

template <class F>
inline constexpr bool travels_as_bytes<Consume<F>> = travels_as_bytes<F>;

}  // namespace detail

/// A sink of your own: calls `function(item, row, col, value)` exactly once for each value, in any order and
/// from many threads. It must not write to what the chain reads.
template <class F>
detail::Consume<F> consume(const F& function) {
  return {function};
}

}  // namespace isogrid
