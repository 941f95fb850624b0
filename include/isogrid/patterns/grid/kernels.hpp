#pragma once

#include <cstring>
#include <tuple>

#include "isogrid/chain/bound_chain.hpp"
#include "isogrid/chain/join_definition.hpp"
#include "isogrid/memory/workspace.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/grid/over_values.hpp"
#include "isogrid/patterns/grid/statistics.hpp"
#include "isogrid/patterns/grid/transform.hpp"

// Turns a chain's plan into kernels. Steps are fused from the source on; where the plan stores one, its
// kernel is launched, and fusing starts again from what that wrote.
namespace isogrid::detail {

// A definition may hold kilobytes, as a list of matrices does. So these two only refer to theirs, until
// `made` copies each of them once, to its place in the kernel's body.

template <class Definition>
struct FirstToFuse {
  using Fusion = Definition;

  const Definition& definition;

  Fusion made() const { return definition; }
};

template <class Definition>
FirstToFuse<Definition> first_to_fuse(const Definition& definition) {
  return {definition};
}

template <class Earlier, class Definition>
struct ToFuse {
  using Fusion = Fused<typename Earlier::Fusion, Definition>;

  const Earlier& earlier;
  const Definition& definition;

  Fusion made() const { return {earlier.made(), definition}; }
};

/// What one launch computes: some items of a shape that is not empty.
struct Share {
  const Shape& shape;
  Items items;
  bool in_place = false;
};

struct PatchLaunch {
  PatchLayout layout;
  Grid grid;
};

/// The rows and columns of `kernel` are those of one of its scheme's threads, or blocks, in this launch.
PatchLaunch plan_patches(const Share& share, const Kernel& kernel, const Ending& ending);

/// For GatherStatistics and for MakeTables. Either may have no blocks.
struct StatisticsGrids {
  Grid gather, tables;
};

/// Sets the counts to zero.
StatisticsGrids start_statistics(const Executor& exec, const Statistics& statistics, const Shape& input);

// What a kernel may end in. These are types, because nvcc cannot read a constant through a reference
// parameter.

template <class Sink>
struct InSink {
  using Output = decltype(std::declval<const Sink&>().image(0));
  static constexpr Ending ending{.rows_at_once = Output::rows_at_once,
                                 .element_bytes = sizeof(typename Output::Element)};
};

struct InJoin {
  static constexpr Ending ending = ending_in_join;
};

/// A reduction or a compaction.
struct InFold {
  static constexpr Ending ending{.takes_tiles = false};
};

/// Steps `First` to `End - 1` of a chain, fused.
template <class Steps, int First, int End, class Parts>
struct FusedSegment {
  const Steps& steps;
  const Parts& parts;

  template <class Exec, class Sink>
  void transform(const Exec& exec, const Share& share, const Sink& sink) const {
    constexpr Kernel kernel = choose_kernel({Steps::declarations, First, End}, InSink<Sink>::ending);
    Kernel sized = kernel;
    if constexpr (kernel.scheme == Scheme::resampling) {
      constexpr int core = Segment{Steps::declarations, First, End}.core();
      constexpr Kernel halving = halving_kernel({Steps::declarations, First, End});
      if constexpr (halving.scheme == Scheme::halving)
        if (is_half_of(get<core>(steps.links).shape, get<core - 1>(steps.links).shape))
          return launch<1, tile_run, Scheme::halving, halving.shared_bytes>(exec, share, halving, sink);
      const PatchSize tile = resampling_tile(nodes_of(steps), core, share.items.count);
      sized.rows = tile.height;
      sized.cols = tile.width;
    }
    launch<kernel.rows, kernel.cols, kernel.scheme, kernel.shared_bytes>(exec, share, sized, sink);
  }

  template <int Rows, int Cols, Scheme How, std::size_t SharedBytes, class Exec, class Sink>
  void launch(const Exec& exec, const Share& share, const Kernel& sized, const Sink& sink) const {
    using Body = TransformBody<typename Parts::Fusion, Sink, Rows, Cols, How>;
    static_assert(Body::shared_bytes() == SharedBytes);
    constexpr Ending ending = InSink<Sink>::ending;
    const PatchLaunch planned = plan_patches(share, sized, ending);
    launch_grid(exec, "transform", planned.grid, Body{planned.layout, sink, parts.made()});
  }
};

/// Whether the declarations alone settle that a chain is one kernel, with all the chains that it joins.
template <class Steps, class Last>
constexpr bool is_one_kernel();

template <class Definition>
inline constexpr bool joins_are_fused = true;

template <class... Steps>
inline constexpr bool joins_are_fused<std::tuple<BoundChain<Steps>...>> =
    (is_one_kernel<Steps, InJoin>() && ...);

template <class Steps, class Last>
constexpr bool is_one_kernel() {
  return is_always_fused(Steps::declarations, Last::ending) && []<class... All>(const Links<All...>*) {
    return (joins_are_fused<DefinitionOf<typename All::Step>> && ...);
  }(static_cast<const Steps*>(nullptr));
}

/// A chain that stores nothing never looks at its nodes, and so need not have any.
template <class Exec, class Steps, class Last>
struct Lowering {
  const Exec& exec;
  const BoundChain<Steps>& chain;
  const Nodes* nodes;

  /// Launches all kernels but the last, and calls `finish` with the FusedSegment of that.
  template <class Finish>
  auto run(const Finish& finish) const {
    return after<0, 1>(first_to_fuse(get<0>(chain.definitions)), finish);
  }

  template <int First, int End, class Parts>
  auto store(const FusedSegment<Steps, First, End, Parts>& segment) const {
    using Value = typename Steps::template At<End - 1>::Value;
    constexpr bool ragged = may_be_ragged(Steps::declarations, End - 1);
    const Node& node = (*nodes)[End - 1];
    if (!node.shape.empty() && !node.stored_already)
      segment.transform(exec, {node.shape, node.stored.items}, Storing<Value, ragged>{node.stored});
    return Stored<Value, ragged>{node.stored};
  }

 private:
  static constexpr EdgeChoices choices = edge_choices(Steps::declarations, Last::ending);

  template <int First, int End, class Parts, class Finish>
  auto after(const Parts& parts, const Finish& finish) const {
    if constexpr (choices[End - 1] == EdgeChoice::fuse) {
      return go_on<First, End>(parts, finish);
    } else {
      if constexpr (choices[End - 1] == EdgeChoice::either)
        if ((*nodes)[End - 1].edge != Edge::stored) return go_on<First, End>(parts, finish);
      return go_on<End, End>(first_to_fuse(store(FusedSegment<Steps, First, End, Parts>{chain.steps, parts})),
                             finish);
    }
  }

  template <int First, int End, class Parts, class Finish>
  auto go_on(const Parts& parts, const Finish& finish) const {
    if constexpr (End == Steps::count) {
      return finish(FusedSegment<Steps, First, End, Parts>{chain.steps, parts});
    } else if constexpr (Steps::declarations[End].traits.footprint == Footprint::join) {
      const auto join = joining<End>(get<End>(chain.definitions));
      return after<First, End + 1>(ToFuse<Parts, std::remove_const_t<decltype(join)>>{parts, join}, finish);
    } else if constexpr (Steps::declarations[End].traits.needs_statistics) {
      const auto definition = with_statistics<End>(parts.made());
      return after<First, End + 1>(
          ToFuse<Parts, std::remove_const_t<decltype(definition)>>{parts, definition}, finish);
    } else {
      using Definition = DefinitionOf<typename Steps::template At<End>::Step>;
      return after<First, End + 1>(ToFuse<Parts, Definition>{parts, get<End>(chain.definitions)}, finish);
    }
  }

  /// Launches what gathers them, and gives the step's definition.
  template <int Place, class Fusion>
  auto with_statistics(const Fusion& input) const {
    const Statistics& statistics = (*nodes)[Place].statistics;
    const StatisticsGrids grids = start_statistics(exec, statistics, (*nodes)[Place - 1].shape);
    launch_grid(exec, "statistics", grids.gather, OverValues<GatherStatistics, Fusion>{{statistics}, input});
    launch_grid(exec, "statistics", grids.tables, MakeTables{statistics});
    auto definition = get<Place>(chain.definitions);
    std::memcpy(static_cast<void*>(&definition), &statistics, sizeof statistics);
    return definition;
  }

  template <int Place, class... Others>
  auto joining(const std::tuple<Others...>& others) const {
    const auto input = [&](std::size_t i) { return nodes != nullptr ? &(*nodes)[Place].inputs[i] : nullptr; };
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return Joining<decltype(joined(std::get<I>(others), nullptr))...>{
          {{joined(std::get<I>(others), input(I)), std::get<I>(others).steps.shape().items() == 1}...},
          get<Place - 1>(chain.steps.links).shape.items() == 1};
    }(std::index_sequence_for<Others...>{});
  }

  /// A chain that a join reads is either fused whatever its sizes, or stored at its end.
  template <class Other>
  auto joined(const BoundChain<Other>& other, const Nodes* its_nodes) const {
    using Value = typename Other::Value;
    if constexpr (is_one_kernel<Other, InJoin>()) {
      return Lowering<Exec, Other, InJoin>{exec, other, nullptr}.run(
          [](const auto& whole) { return whole.parts.made(); });
    } else {
      const Lowering<Exec, Other, InSink<Storing<Value, false>>> lowering{exec, other, its_nodes};
      return lowering.run([&](const auto& last) { return lowering.store(last); });
    }
  }
};

/// Calls `finish(segment, items)` with the chain's last kernel, once what that reads has been launched. With
/// `in_parts` it may do so several times, for a few items each.
template <class Last, class Exec, class Steps, class Finish>
void run_on_grid(const Exec& exec, const BoundChain<Steps>& chain, [[maybe_unused]] bool in_parts,
                 const Finish& finish) {
  Items part{0, chain.steps.shape().items()};
  const auto last_kernel = [&](const auto& segment) { finish(segment, part); };
  if constexpr (is_one_kernel<Steps, Last>()) {
    Lowering<Exec, Steps, Last>{exec, chain, nullptr}.run(last_kernel);
  } else {
    Nodes nodes = nodes_of(chain.steps);
    const Plan plan = plan_for_grid(nodes, Last::ending, in_parts);
    WorkspaceLease workspace{exec};
    std::byte* const memory = workspace.intermediates(plan.workspace_bytes);
    const Index items = part.count;
    do {
      part.count = min(plan.items_at_once, items - part.first);
      place_stored_steps(nodes, part, memory);
      Lowering<Exec, Steps, Last>{exec, chain, &nodes}.run(last_kernel);
      part.first += part.count;
    } while (part.first < items);
  }
}

}  // namespace isogrid::detail
