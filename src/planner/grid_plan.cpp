// The choices on a grid that have to wait for the sizes.
#include <algorithm>

#include "core/text.hpp"
#include "planner/storage.hpp"

namespace isogrid::detail {

namespace {

Volume volume_of(const Node& node, const Shape& input) {
  const StepTraits& traits = node.traits();
  Volume volume{values_of(node.shape), static_cast<double>(traits.taps)};
  if (traits.footprint != Footprint::resample) return volume;
  const Size from = input.largest().value_or(Size{.width = 256, .height = 256});
  const Size to = node.shape.largest().value_or(from);
  const double down = from.height / std::max<double>(to.height, 1),
               across = from.width / std::max<double>(to.width, 1);
  volume.shared_taps = traits.scheme == Scheme::cubic ? 4 * std::min(down + 0.25, 4.0) : across;
  if (traits.taps == 0) {
    const auto window = [&](double ratio) { return 2 * node.radius * std::max(ratio, 1.0); };
    volume.taps = window(down) * window(across);
    volume.shared_taps *= window(down);
  }
  return volume;
}

EdgeChoice settled(EdgeChoice choice, const Node& node, const Node* next) {
  using Choice = PlannerSettings::Choice;
  if (choice == EdgeChoice::store && !node.shape.largest() && !node.shape.empty())
    throw LaunchError{text(
        "the steps up to ", node.number,
        " have as many lists as a kernel can hold, and sizes that only the executor knows; resize earlier")};
  if (choice != EdgeChoice::either) return choice;
  if (!can_store(node) || planner_settings().choice == Choice::always_fuse) return EdgeChoice::fuse;
  if (next != nullptr && next->traits().needs_statistics) return EdgeChoice::store;
  return planner_settings().choice == Choice::always_store ? EdgeChoice::store : choice;
}

/// Marks the edges into the windows of a segment that works on tiles.
void mark_tiles(Nodes& chain, const Segment& segment, const Ending& ending) {
  if (choose_kernel(segment, ending).scheme != Scheme::tiles) return;
  for (int step = segment.first_on_tiles(); step < segment.end; ++step)
    if (step > segment.first && segment.needs_tile(step)) chain[step - 1].edge = Edge::tiled;
}

bool is_always_fused(const Nodes& chain);

/// `is_joined`: the chain is an input of a join. It is then either always fused, or stored at its end.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void place_edges(Nodes& chain, Ending ending, bool is_joined) {
  const int count = static_cast<int>(chain.size());
  std::vector<Declaration> steps;
  steps.reserve(chain.size());
  for (const Node& node : chain) steps.push_back(node.declared);
  if (is_joined && is_always_fused(chain)) return;
  if (is_joined) ending = ending_of(steps, count, {}, false);

  EdgeChoices choices = edge_choices(steps, ending);
  Volumes volumes{};
  for (int step = 0; step < count; ++step) {
    const Node& node = chain[step];
    choices[step] = settled(choices[step], node, step + 1 < count ? &node + 1 : nullptr);
    volumes[step] = volume_of(node, chain[std::max(step - 1, 0)].shape);
    // Small images would save a launch by a kernel that repeats work, and that takes NVRTC many seconds. So
    // they get the plan of large ones.
    if (chain[0].compiles_at_run_time) volumes[step].values *= 1e9;
    for (Nodes& input : chain[step].inputs) place_edges(input, {}, true);
  }
  if (choices != EdgeChoices{}) choices = cheapest_edges(steps, choices, volumes, ending);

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

PatchSize resampling_tile(const Nodes& chain, int core, Index items) {
  constexpr Index enough_blocks = 1024;
  const Node& node = chain[core];
  const Size to = node.shape.largest().value_or(Size{1, 1});
  const Index rows = to.height, cols = to.width;
  const Size from = chain[core - 1].shape.largest().value_or(
      Size{.width = 2 * std::min<Index>(cols, 1 << 20), .height = 2 * std::min<Index>(rows, 1 << 20)});
  const float down = static_cast<float>(from.height) / static_cast<float>(rows),
              across = static_cast<float>(from.width) / static_cast<float>(cols);
  const auto blocks = [&](PatchSize of) {
    return items * divide_up(rows, of.height) * divide_up(cols, of.width);
  };
  // Its blocks cut their tiles down to what fits.
  if (node.traits().role == Role::pillow) {
    PatchSize tile{.width = 64, .height = 32};
    while (tile.height > 2 && blocks(tile) < enough_blocks)
      (tile.width > 2 * tile.height ? tile.width : tile.height) /= 2;
    return tile;
  }
  ResamplingRoom room =
      room_for_filter(node.declared.gives.channels, static_cast<float>(node.radius), down, across);
  if (node.traits().role == Role::nearest) {
    room.longest_down = chain[core - 2].traits().rows;
    room.longest_across = chain[core - 1].traits().cols + 2;
  }
  PatchSize tile{.width = 128, .height = 32};
  while (tile.width > 32 && tile.width >= 2 * cols) tile.width /= 2;
  const PatchSize band = room.band_of({.width = tile.width, .height = 16});
  tile.width = band.width;
  // The bands of a tile share the weights of its columns, as long as that leaves blocks enough.
  while (tile.height > band.height && (blocks(tile) < enough_blocks || !room.holds(band, tile.height)))
    tile.height /= 2;
  while (tile.height > 2 && blocks(tile) < enough_blocks) tile.height /= 2;
  return tile;
}

int rows_for_thread(Scheme scheme, const Shape& shape, Index items) {
  // Several times what the largest GPUs hold at once.
  constexpr Index enough_threads = 1 << 19;
  const Index runs = items * shape.rows() * shape.cols() / tile_run;
  return static_cast<int>(scheme == Scheme::cubic ? std::clamp<Index>(2 * runs / enough_threads, 2, 32)
                                                  : std::clamp<Index>(runs / enough_threads, 1, 4));
}

Plan plan_for_grid(Nodes& chain, const Ending& ending, bool in_parts) {
  place_edges(chain, ending, false);
  return fit_into(chain, planner_settings().workspace_bytes, in_parts);
}

}  // namespace isogrid::detail
