#include "pipeline/kernels.hpp"

#include "jit/launch.hpp"
#include "pipeline/device_structs.hpp"

namespace isogrid::detail {

namespace {

/// The steps of a chain from `first` on, as far as they have been fused.
struct Fusion {
  const Nodes& chain;
  std::vector<Declaration> declared;
  int first;
  DeviceValue steps;

  Segment segment() const { return {declared, first, static_cast<int>(declared.size())}; }
};

void launch_transform(const Executor& exec, const Fusion& fusion, const Share& share, const GridSink& sink) {
  const Segment segment = fusion.segment();
  Kernel kernel = choose_kernel(segment, sink.ending), sized = kernel;
  if (kernel.scheme == Scheme::resampling) {
    const int core = segment.core();
    const Kernel halving = halving_kernel(segment);
    if (halving.scheme == Scheme::halving &&
        is_half_of(fusion.chain[core].shape, fusion.chain[core - 1].shape)) {
      kernel.scheme = Scheme::halving;
      sized = halving;
    } else {
      const PatchSize tile = resampling_tile(fusion.chain, core, share.items.count);
      sized.rows = tile.height;
      sized.cols = tile.width;
    }
  }
  const PatchLaunch planned = plan_patches(share, sized, sink.ending);
  std::string type =
      instance("TransformBody", {fusion.steps.type, sink.definition.type, std::to_string(kernel.rows),
                                 std::to_string(kernel.cols),
                                 "Scheme{" + std::to_string(static_cast<int>(kernel.scheme)) + "}"});
  launch_compiled(exec, "transform", planned.grid,
                  struct_of(std::move(type), {device_value(planned.layout), sink.definition, fusion.steps}));
}

Fusion fuse(const Executor& exec, const Nodes& chain);

/// See Joining.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
DeviceValue joining(const Executor& exec, const Node& join, const Shape& first) {
  std::vector<DeviceValue> inputs;
  std::string types;
  for (const Nodes& other : join.inputs) {
    const DeviceValue steps = fuse(exec, other).steps;
    types.append(types.empty() ? "" : ", ").append(steps.type);
    inputs.push_back(struct_of("", {steps, device_value(other.back().shape.items() == 1)}));
  }
  return struct_of(instance("Joining", {types}), {struct_of("", inputs), device_value(first.items() == 1)});
}

/// Launches what gathers them, and gives the step's definition.
DeviceValue with_statistics(const Executor& exec, const Node& node, const DeviceValue& input) {
  const Statistics& statistics = node.statistics;
  const StatisticsGrids grids = start_statistics(exec, statistics, (&node - 1)->shape);
  launch_compiled(exec, "statistics", grids.gather,
                  instance_of("OverValues", {device_value(GatherStatistics{statistics}), input}));
  launch_compiled(exec, "statistics", grids.tables, device_value(MakeTables{statistics}));
  DeviceValue definition = *node.definition;
  std::memcpy(definition.bytes.data(), &statistics, sizeof statistics);
  return definition;
}

/// Launches the kernel that stores the last step so far, and starts again from what that wrote.
void store(const Executor& exec, Fusion& fusion) {
  const int end = static_cast<int>(fusion.declared.size());
  const Node& node = fusion.chain[end - 1];
  const auto images = [&](std::string_view name) {
    return struct_of(instance(name, {spelling_of(node.declared.gives),
                                     may_be_ragged(fusion.declared, end - 1) ? "true" : "false"}),
                     {device_value(node.stored)});
  };
  if (!node.shape.empty() && !node.stored_already)
    launch_transform(exec, fusion, {node.shape, node.stored.items},
                     {images("Storing"), ending_of(fusion.declared, end, {}, false)});
  fusion.first = end;
  fusion.steps = images("Stored");
}

/// Launches all kernels but the last, and gives the steps of that.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
Fusion fuse(const Executor& exec, const Nodes& chain) {
  Fusion fusion{chain, {}, 0, *chain[0].definition};
  fusion.declared.reserve(chain.size());
  for (const Node& node : chain) {
    if (!node.inputs.empty())
      fuse_into(fusion.steps, joining(exec, node, (&node - 1)->shape));
    else if (node.traits().needs_statistics)
      fuse_into(fusion.steps, with_statistics(exec, node, fusion.steps));
    else if (!fusion.declared.empty())
      fuse_into(fusion.steps, *node.definition);
    fusion.declared.push_back(node.declared);
    if (node.edge == Edge::stored) store(exec, fusion);
  }
  return fusion;
}

/// See run_on_grid.
void each_part(const Executor& exec, Nodes& chain, const Ending& ending, bool in_parts,
               FunctionRef<void(const Fusion&, Items)> finish) {
  const Plan plan = plan_for_grid(chain, ending, in_parts);
  WorkspaceLease workspace{exec};
  std::byte* const memory =
      plan.workspace_bytes > 0 ? workspace.intermediates(plan.workspace_bytes) : nullptr;
  const Index items = chain.back().shape.items();
  Items part;
  do {
    part.count = min(plan.items_at_once, items - part.first);
    place_stored_steps(chain, part, memory);
    finish(fuse(exec, chain), part);
    part.first += part.count;
  } while (part.first < items);
}

}  // namespace

void transform_on_grid(const Executor& exec, Nodes& chain, const GridSink& sink, bool in_place) {
  each_part(exec, chain, sink.ending, true, [&](const Fusion& last, Items items) {
    launch_transform(exec, last, {chain.back().shape, items, in_place}, sink);
  });
}

void reduce_on_grid(const Executor& exec, std::string_view call, Nodes& chain, const Reduction& reduction,
                    const GridFold& fold) {
  each_part(exec, chain, InFold::ending, false, [&](const Fusion& last, Items) {
    const bool resamples = last.segment().lineage_before(last.segment().end).resamples,
               across = reduction.crosses_lines;
    const int run = RunCosts{fold.value_bytes, fold.state_bytes, fold.any_order, resamples}.run(across);
    const Teams teams = across ? Teams::across_lines(reduction, run, fold.team_bytes, fold.state_bytes)
                               : Teams::along_lines(reduction, run, fold.state_bytes);
    const std::string stage =
        instance(across ? "AcrossLines" : "AlongLines", {last.steps.type, fold.fold.type});
    const DeviceValue first =
        across ? struct_of(stage, {last.steps})
               : struct_of(stage, {device_value(run_bits_for(reduction.cols, run)), last.steps});
    WorkspaceLease workspace{exec};
    const LaunchScratch scratch = scratch_for(teams, fold.state_bytes, workspace);
    launch_compiled(exec, call, teams.grid(fold.team_bytes, fold.state_bytes),
                    struct_of(instance("ReduceBody", {stage, fold.fold.type, fold.output.type}),
                              {device_value(reduction), device_value(teams), device_value(scratch),
                               fold.output, fold.fold, first}));
  });
}

void launch_over_values(const Executor& exec, std::string_view call, Nodes& chain, const Grid& grid,
                        const DeviceValue& pattern) {
  each_part(exec, chain, InFold::ending, false, [&](const Fusion& last, Items) {
    launch_compiled(exec, call, grid, instance_of("OverValues", {pattern, last.steps}));
  });
}

}  // namespace isogrid::detail
