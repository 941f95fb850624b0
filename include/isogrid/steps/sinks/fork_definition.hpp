#pragma once

#include "isogrid/chain/map_definition.hpp"
#include "isogrid/chain/sink_definition.hpp"

namespace isogrid::detail {

template <class First, class Second>
struct ForkedOutput {
  using Element = typename First::Element;
  static constexpr int rows_at_once = max(First::rows_at_once, Second::rows_at_once);

  First first;
  Second second;

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE void put(Index row, Index col, const Value& value) const {
    first.put(row, col, value);
    second.put(row, col, value);
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_run(Index row, Index col, const Run<Value, N>& run) const {
    first.put_run(row, col, run);
    second.put_run(row, col, run);
  }

  template <class Row>
  ISOGRID_HD ISOGRID_INLINE void put_pair(const Area& area, const Row& upper, const Row& lower) const {
    put_pair_to(first, area, upper, lower);
    put_pair_to(second, area, upper, lower);
  }
};

template <class First, class Second>
struct Forking {
  First first;
  Second second;

  ISOGRID_HD ISOGRID_INLINE auto image(Index item) const {
    return ForkedOutput<decltype(first.image(item)), decltype(second.image(item))>{first.image(item),
                                                                                   second.image(item)};
  }
};

template <class First, class Second>
inline constexpr bool trivially_copyable<Forking<First, Second>> =
    trivially_copyable<First> && trivially_copyable<Second>;

template <class Op, class Output>
struct MappedOutput {
  using Element = typename Output::Element;
  static constexpr int rows_at_once = Output::rows_at_once;

  HeldByImage<Op> op;
  Output output;

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE void put(Index row, Index col, const Value& value) const {
    output.put(row, col, call_at(op, value, row, col));
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE void put_run(Index row, Index col, const Run<Value, N>& run) const {
    output.put_run(row, col, applied_to(run, row, col));
  }

  template <class Row>
  ISOGRID_HD ISOGRID_INLINE void put_pair(const Area& area, const Row& upper, const Row& lower) const {
    output.put_pair(area, applied_to(upper, area.top, area.left), applied_to(lower, area.bottom, area.left));
  }

  template <class Value, int N>
  ISOGRID_HD ISOGRID_INLINE Run<ResultOf<Op, Value>, N> applied_to(const Run<Value, N>& run, Index row,
                                                                   Index col) const {
    return make_run<N>([&](int i) { return call_at(op, run[i], row, col + i); });
  }
};

template <class Op, class Next>
struct Passing {
  Applying<Op> step;
  Next next;

  ISOGRID_HD ISOGRID_INLINE auto image(Index item) const {
    return MappedOutput<ForItem<Op>, decltype(next.image(item))>{for_item(step.op, item), next.image(item)};
  }
};

template <class Op, class Next>
inline constexpr bool trivially_copyable<Passing<Op, Next>> =
    trivially_copyable<Op> && trivially_copyable<Next>;

}  // namespace isogrid::detail
