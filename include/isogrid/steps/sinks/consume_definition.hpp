#pragma once

#include "isogrid/chain/sink_definition.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

template <class F>
struct ConsumedOutput {
  using Element = float;
  static constexpr int rows_at_once = 1;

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

template <class F>
struct Consuming {
  F function;

  ISOGRID_HD ISOGRID_INLINE ConsumedOutput<F> image(Index item) const { return {function, item}; }
};

template <class F>
inline constexpr bool trivially_copyable<Consuming<F>> = trivially_copyable<F>;

}  // namespace isogrid::detail
