// The choices on a grid that have to wait for the sizes.
#include <algorithm>

#include "planner/storage.hpp"

namespace isogrid::detail {

namespace {

/// The input values that one value of a resampling filter reads.
double filter_taps(const Node& node, const Shape& input) {
  const Size from = input.largest().value_or(Size{.width = 256, .height = 256});
  const auto along = [&](Index before, Index after) {
    const double ratio = static_cast<double>(before) / static_cast<double>(std::max<Index>(after, 1));
    return 2 * node.radius * std::max(ratio, 1.0);
  };
  return along(from.height, node.shape.rows()) * along(from.width, node.shape.cols());
}

EdgeChoice settled(EdgeChoice choice, const Node& node) {
  using Choice = PlannerSettings::Choice;
  if (choice != EdgeChoice::either) return choice;
  if (!can_store(node) || planner_settings().choice == Choice::always_fuse) return EdgeChoice::fuse;
  return planner_settings().choice == Choice::always_store ? EdgeChoice::store : choice;
}

/// Marks the edges into the windows of a segment that works on tiles.
void mark_tiles(Nodes& chain, const Segment& segment, const Ending& ending) {
  if (choose_kernel(segment, ending).shared_bytes == 0) return;
  for (int step = segment.first_on_tiles(); step < segment.end; ++step) {
    const StepTraits& traits = chain[step].traits();
    if (traits.footprint == Footprint::window && step > segment.first &&
        segment.lineage_before(step).window_needs_tile(traits.rows, traits.cols))
      chain[step - 1].edge = Edge::tiled;
  }
}

bool is_always_fused(const Nodes& chain);

/// `is_joined`: the chain is an input of a join. It is then either always fused, or stored at its end.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void place_edges(Nodes& chain, Ending ending, bool is_joined) {
  const int count = static_cast<int>(chain.size());
  std::vector<Declaration> steps;
  for (const Node& node : chain) steps.push_back(node.declared);
  if (is_joined && is_always_fused(chain)) return;
  if (is_joined) ending = ending_of(steps, count, {}, false);

  EdgeChoices choices = edge_choices(steps, ending);
  Volumes volumes{};
  for (int step = 0; step < count; ++step) {
    const Node& node = chain[step];
    choices[step] = settled(choices[step], node);
    const int taps = node.traits().taps;
    volumes[step] = {values_of(node.shape), taps > 0 ? taps : filter_taps(node, chain[step - 1].shape)};
    for (Nodes& input : chain[step].inputs) place_edges(input, {}, true);
  }
  choices = cheapest_edges(steps, choices, volumes, ending);

  for (int first = 0, end = 1; end <= count; ++end) {
    const bool stored = choices[end - 1] == EdgeChoice::store;
    if (!stored && end < count) continue;
    mark_tiles(chain, {steps, first, end}, ending_of(steps, end, ending, !stored));
    if (stored || is_joined) chain[end - 1].edge = Edge::stored;
    first = end;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
bool is_always_fused(const Nodes& chain) {
  std::vector<Declaration> steps;
  for (const Node& node : chain) {
    for (const Nodes& input : node.inputs)
      if (!is_always_fused(input)) return false;
    steps.push_back(node.declared);
  }
  return detail::is_always_fused(steps, ending_in_join);
}

}  // namespace

Plan plan_for_grid(Nodes& chain, const Ending& ending, bool in_parts) {
  place_edges(chain, ending, false);
  return fit_into(chain, planner_settings().workspace_bytes, in_parts);
}

}  // namespace isogrid::detail
