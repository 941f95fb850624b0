#pragma once

#include "isogrid/patterns/grid/runs_of_keys.hpp"
#include "isogrid/patterns/job.hpp"
#include "isogrid/patterns/sort.hpp"

namespace isogrid {
namespace detail {

/// A call of `reduce_by_key`, with its types erased.
struct RunReduction {
  PixelType key;
  Region keys, values, run_keys, run_values, count;
  std::uint64_t largest_count;
  Overflow overflow;
  Index value_alignment, summary_bytes;

  /// Throws ShapeError, ValueError or SpaceError. `run` does one sweep.
  void sweep(const Executor& exec, FunctionRef<void(const RunSweep&)> run) const;
};

template <class Value, class Op>
void sweep_on_cpu(const Cpu& exec, const ReduceRuns<Value, Op>& body) {
  parallel_for(exec, body.sweep.node_count, /*grain=*/2048, [&](Index begin, Index end) {
    const ReduceRuns<Value, Op> own = body;
    for (Index node = begin; node < end; ++node) own.visit(node);
  });
}

template <class Body>
Grid grid_of_sweep(const Body& body) {
  return {{divide_up(body.sweep.node_count, Body::max_threads)}, {Body::max_threads}};
}

}  // namespace detail

/// Reduces the values of each run of adjacent, equal keys by an associative `op`, such as `plus`, `min` or
/// `max`. Each run's first key and its result go to the fronts of `run_keys` and `run_values`, and their
/// number to the one element of `run_count`. Keys are equal as under `sort`. It does not wait for a GPU.
template <std::derived_from<Executor> Exec, detail::SortKey Key, detail::ViewOf<Key> GivenKey, class Value,
          detail::ViewOf<Value> GivenValue, detail::Operator<Value> Op, std::integral Count>
void reduce_by_key(const Exec& exec, View<GivenKey, 1> keys, View<GivenValue, 1> values, Op op,
                   View<Key, 1> run_keys, View<Value, 1> run_values, View<Count, 1> run_count,
                   Overflow overflow = Overflow::fail) {
  using detail::region_of;
  static_assert(!std::is_const_v<Key> && !std::is_const_v<Value> && !std::is_const_v<Count>,
                "isogrid: reduce_by_key cannot write to a view of const");
  if constexpr (detail::can_launch<Exec>()) {
    const detail::RunReduction reduction{.key = detail::pixel_type_of<Key>,
                                         .keys = region_of(keys),
                                         .values = region_of(values),
                                         .run_keys = region_of(run_keys),
                                         .run_values = region_of(run_values),
                                         .count = region_of(run_count),
                                         .largest_count = std::numeric_limits<Count>::max(),
                                         .overflow = overflow,
                                         .value_alignment = alignof(Value),
                                         .summary_bytes = sizeof(detail::RunSummary<Value>)};
    reduction.sweep(exec, [&](const detail::RunSweep& sweep) {
      const detail::ReduceRuns<Value, Op> body{sweep, op};
      if constexpr (std::derived_from<Exec, Cpu>)
        detail::sweep_on_cpu(exec, body);
      else if constexpr (detail::can_go_to_a_grid<Op>())
        detail::launch_grid(exec, "reduce_by_key", detail::grid_of_sweep(body), body);
    });
  }
}

}  // namespace isogrid
