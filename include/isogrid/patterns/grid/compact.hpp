#pragma once

#include "isogrid/kernel/collectives.hpp"
#include "isogrid/memory/workspace.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/grid/reduce/teams.hpp"
#include "isogrid/steps/points/where_definition.hpp"

namespace isogrid::detail {

/// One launch, with a decoupled look-back. Each block counts what it keeps of its partition, publishes that
/// aggregate, adds up those of the partitions before it, and then computes its partition again to store it.
template <class Fusion, class Output, class Total>
struct CompactBody {
  static constexpr bool starts_early = true;
  static constexpr int max_threads = 256, run = 4, tile = max_threads * run, max_partitions = 1024;
  /// The counters. An aggregate is stored plus one, so that zero means not yet published.
  static constexpr int tickets = 0, arrivals = 1, first_aggregate = 2;

  Reduction all;
  Index length, partition_length, capacity;
  Index* counters;
  OverflowReport* report;  ///< Null if the values past the capacity may be dropped.
  Output output;
  Total total;
  Fusion fusion;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    const int thread = t.thread_idx().x, partitions = t.grid_dim().x;
    // Partitions are dealt as blocks start, so that none waits for a block that has no place to run.
    const Index ticket = thread == 0 && partitions > 1 ? atomic_add(counters[tickets], 1) : 0;
    const Index partition = broadcast(t.block(), ticket, 0);
    const Index begin = partition * partition_length, end = min(begin + partition_length, length);

    Index place = partitions > 1 ? kept_before(t, partition, begin, end) : 0;
    for (Index first = begin; first < end && (report != nullptr || place < capacity); first += tile)
      place += store_tile(t, first + thread * run, end, place);
    if (partition == partitions - 1 && thread == 0) {
      total.put(0, min(place, capacity));
      if (report != nullptr && place > capacity) *report = {place, capacity};
    }

    if (partitions > 1 && arrives_last(t, counters[arrivals], partitions, *t.dynamic_shared<bool>())) {
      for (int i = thread; i < partitions; i += max_threads) counters[first_aggregate + i] = 0;
      if (thread == 0) counters[tickets] = 0;
    }
  }

  ISOGRID_HD ISOGRID_INLINE auto value_at(Index position) const {
    const Index number = position < all.cols ? 0 : position / all.cols;
    const ItemRow line = all.line_at(number);
    return as_masked(fusion.image(line.item).at(line.row, position - number * all.cols));
  }

  ISOGRID_HD ISOGRID_INLINE Index kept_before(const Thread& t, Index partition, Index begin,
                                              Index end) const {
    const int thread = t.thread_idx().x;
    Index kept = 0;
    for (Index i = begin + thread; i < end; i += max_threads) kept += value_at(i).kept ? 1 : 0;
    kept = isogrid::reduce(t.block(), kept, Plus{});
    if (thread == 0) atomic_add(counters[first_aggregate + partition], kept + 1);

    Index before = 0;
    for (int earlier = thread; earlier < partition; earlier += max_threads) {
      Index aggregate = 0;
      while (aggregate == 0) aggregate = atomic_load(counters[first_aggregate + earlier]);
      before += aggregate - 1;
    }
    return isogrid::reduce(t.block(), before, Plus{});
  }

  /// Returns how many values the whole block keeps.
  ISOGRID_HD ISOGRID_INLINE int store_tile(const Thread& t, Index first, Index end, Index place) const {
    const auto values =
        make_run<run>([&](int i) { return kept_if(value_at(min(first + i, end - 1)), first + i < end); });
    int own = 0;
    unrolled<run>([&](int i) { own += values[i].kept ? 1 : 0; });
    const int so_far = inclusive_scan(t.block(), own, Plus{});
    place += so_far - own;
    unrolled<run>([&](int i) {
      if (values[i].kept && place < capacity) output.put(place++, values[i].value);
    });
    return broadcast(t.block(), so_far, max_threads - 1);
  }
};

template <class Exec, class Fusion, class Output, class Total>
void compact_on_grid(const Exec& exec, const Reduction& all, const Fusion& fusion, const Output& output,
                     Index capacity, bool must_fit, const Total& total) {
  using Body = CompactBody<Fusion, Output, Total>;
  const Index tiles = max(divide_up(all.length(), Body::tile), Index{1});
  const Index tiles_in_partition = divide_up(tiles, Body::max_partitions),
              partitions = divide_up(tiles, tiles_in_partition);
  WorkspaceLease workspace{exec};
  Index* const counters =
      partitions > 1 ? workspace.scratch(Body::first_aggregate + partitions, 0).counters : nullptr;
  OverflowReport* const report = must_fit ? workspace.overflow_report() : nullptr;
  launch_grid(exec, "compact", {{partitions}, {Body::max_threads}, sizeof(bool)},
              Body{all, all.length(), tiles_in_partition * Body::tile, capacity, counters, report, output,
                   total, fusion});
}

}  // namespace isogrid::detail
