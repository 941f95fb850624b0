#pragma once

#include "isogrid/ops/functional.hpp"
#include "isogrid/patterns/grid/sort.hpp"
#include "isogrid/patterns/overflow_definition.hpp"

// Reduces each run of equal keys. It is a segmented scan over a tree of fixed shape, which the CPU goes
// through in the same way, so floats have the same bits everywhere. A run's first key is its *head*.
namespace isogrid::detail {

/// One sweep over a level of the tree, with a thread for each node.
struct RunSweep {
  /// The values of a leaf, and the children of any other node.
  static constexpr int fan = 16;

  enum Phase {
    leaves,   ///< Summarizes the values.
    up,       ///< Summarizes the children.
    down,     ///< Has each child summarize all that comes before it too.
    results,  ///< Goes through the values again, and stores the runs that end in them.
  };

  KeyOrder order;
  const std::byte *keys, *values;
  Index length, key_bytes;
  std::byte *run_keys, *run_values;
  KeptCount count;

  Phase phase = leaves;
  std::byte *nodes = nullptr, *children = nullptr;
  Index node_count = 0, child_count = 0;
};

template <class Value>
struct RunSummary {
  Index heads;
  Value open;  ///< From the last head on, or from the start if there is none.
};

template <class Value, class Op>
struct ReduceRuns {
  static constexpr bool starts_early = true;
  static constexpr int max_threads = 128, fan = RunSweep::fan;
  using Summary = RunSummary<Value>;

  RunSweep sweep;
  Op op;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    const Index node = Index{t.block_idx().x} * max_threads + t.thread_idx().x;
    if (node < sweep.node_count) visit(node);
  }

  ISOGRID_HD ISOGRID_INLINE void visit(Index node) const {
    auto* const nodes = reinterpret_cast<Summary*>(sweep.nodes);
    if (sweep.phase == RunSweep::leaves || sweep.phase == RunSweep::results)
      return go_through_values(node, nodes);
    Summary* const children = reinterpret_cast<Summary*>(sweep.children) + node * fan;
    const bool goes_down = sweep.phase == RunSweep::down;
    Summary so_far = goes_down && node > 0 ? then(nodes[node - 1], children[0]) : children[0];
    for (Index i = 0; i < min(sweep.child_count - node * fan, Index{fan}); ++i) {
      if (i > 0) so_far = then(so_far, children[i]);
      if (goes_down) children[i] = so_far;
    }
    if (!goes_down) nodes[node] = so_far;
  }

  ISOGRID_HD ISOGRID_INLINE Summary then(const Summary& earlier, const Summary& later) const {
    return {earlier.heads + later.heads,
            later.heads > 0 ? later.open : combine(op, earlier.open, later.open)};
  }

  ISOGRID_HD ISOGRID_INLINE void go_through_values(Index leaf, Summary* leaves) const {
    const Index first = leaf * fan;
    const auto count = static_cast<int>(min(sweep.length - first, Index{fan}));
    const Value* const values = reinterpret_cast<const Value*>(sweep.values) + first;
    const bool stores = sweep.phase == RunSweep::results;
    with_keys([&]<class Bits>(const Bits* all) {
      const Bits* const keys = all + first;
      const auto differs = [&](int i) {
        return sweep.order.rank_of(keys[i]) != sweep.order.rank_of(keys[i - 1]);
      };
      Summary so_far{leaf == 0 || differs(0) ? 1 : 0, values[0]};
      bool is_head = so_far.heads > 0;
      if (stores && leaf > 0) so_far = then(leaves[leaf - 1], so_far);
      for (int i = 0; i < count; ++i) {
        if (i > 0) so_far = then(so_far, {is_head ? 1 : 0, values[i]});
        const bool has_room = stores && so_far.heads <= sweep.count.capacity;
        if (has_room && is_head) reinterpret_cast<Bits*>(sweep.run_keys)[so_far.heads - 1] = keys[i];
        is_head = first + i + 1 == sweep.length || differs(i + 1);
        if (has_room && is_head) reinterpret_cast<Value*>(sweep.run_values)[so_far.heads - 1] = so_far.open;
      }
      finish_leaf(leaf, so_far, leaves);
    });
  }

  ISOGRID_HD ISOGRID_INLINE void finish_leaf(Index leaf, const Summary& through_leaf, Summary* leaves) const {
    if (sweep.phase != RunSweep::results)
      leaves[leaf] = through_leaf;
    else if (leaf + 1 == sweep.node_count)
      sweep.count.put(through_leaf.heads);
  }

  template <class Use>
  ISOGRID_HD ISOGRID_INLINE void with_keys(const Use& use) const {
    if (sweep.key_bytes == 1) use(reinterpret_cast<const std::uint8_t*>(sweep.keys));
    if (sweep.key_bytes == 2) use(reinterpret_cast<const std::uint16_t*>(sweep.keys));
    if (sweep.key_bytes == 4) use(reinterpret_cast<const std::uint32_t*>(sweep.keys));
    if (sweep.key_bytes == 8) use(reinterpret_cast<const std::uint64_t*>(sweep.keys));
  }
};

}  // namespace isogrid::detail
