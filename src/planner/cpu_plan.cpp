// The planner's passes for the CPU. There a step takes rows from the one before it, and a window or a
// resampling keeps those that it needs again. So little is computed twice, and few steps are stored.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "planner/storage.hpp"

namespace isogrid::detail {

namespace {

/// A loop over bytes becomes a table if it was asked for, or is built in and costs more than a look-up.
void tabulate_byte_loops(Nodes& chain) {
  constexpr int cost_of_look_up = 40, least_values = 4096;
  for (std::size_t first = 1, last = 1; last < chain.size(); ++last) {
    if (!chain[last].ends_loop) continue;
    const auto loop = std::span{chain}.subspan(first, last + 1 - first);
    const Node& input = chain[std::exchange(first, last + 1) - 1];
    int cost = 0;
    bool possible =
        input.declared.gives.has_channels_of<std::uint8_t>() && values_of(input.shape) >= least_values;
    for (const Node& node : loop) {
      const StepTraits& traits = node.traits();
      cost += traits.cost;
      possible = possible && traits.footprint == Footprint::point && traits.role != Role::per_item &&
                 !traits.uses_position && (traits.built_in || traits.role == Role::tabulated) &&
                 !node.declared.gives.masked &&
                 (traits.channels <= ChannelUse::apart || input.declared.gives.channels == 1);
    }
    for (Node& node : loop)
      node.tabulated = possible && (cost >= cost_of_look_up || loop.front().traits().role == Role::tabulated);
  }
}

/// The result of a weighted sum, if 16 bits hold it exactly. Floats would not round it either.
std::optional<FixedPoint> exact_sum(const FixedPoint& input, std::span<const float> weights) {
  constexpr int finest_scale = 256;
  for (int scale = 1; scale <= finest_scale && !weights.empty(); scale *= 2) {
    double lowest = 0, highest = 0;
    bool whole = true;
    for (const float weight : weights) {
      const double factor = double{weight} * scale;
      whole = whole && factor == std::floor(factor) && std::abs(factor) < 0x8000;
      lowest += factor * (factor > 0 ? input.lowest : input.highest);
      highest += factor * (factor > 0 ? input.highest : input.lowest);
    }
    if (!whole) continue;
    if (lowest < -0x8000 || highest > (lowest < 0 ? 0x7fff : 0xffff)) break;
    return FixedPoint{input.unit / static_cast<float>(scale), static_cast<int>(lowest),
                      static_cast<int>(highest), scale};
  }
  return std::nullopt;
}

void use_integers_where_exact(Nodes& chain) {
  for (std::size_t step = 1; step < chain.size(); ++step) {
    const Node& input = chain[step - 1];
    if (input.declared.gives.has_channels_of<std::uint8_t>())
      chain[step].fixed_point = exact_sum({.highest = 255}, chain[step].weights);
    else if (input.fixed_point && input.edge != Edge::stored)
      chain[step].fixed_point = exact_sum(*input.fixed_point, chain[step].weights);
  }
}

/// The input values under one value of a step.
double input_per_value(const Node& node, const Shape& input) {
  const double same_area = (values_of(input) / static_cast<double>(input.items())) /
                           (values_of(node.shape) / static_cast<double>(node.shape.items()));
  switch (node.traits().footprint) {
    case Footprint::resample: return same_area;
    case Footprint::gather: return node.zoom.value_or(same_area);
    default: return 1;
  }
}

bool reads_by_tiles(const StepTraits& traits) {
  return traits.footprint == Footprint::gather || traits.transposes;
}

/// The cost of one channel of each step's values, from the source on.
std::vector<double> costs_so_far(const Nodes& chain) {
  std::vector<double> costs{chain[0].traits().in_memory ? 0.0 : std::max(chain[0].traits().cost, 1)};
  for (std::size_t step = 1; step < chain.size(); ++step) {
    const Node& node = chain[step];
    const double below = input_per_value(node, chain[step - 1].shape);
    const double own = node.traits().taps == 0 ? 4 * node.radius * (1 + below) : node.traits().cost;
    // A step that only moves channels still has to copy them.
    costs.push_back(costs.back() * below + std::max(own, 1.0));
  }
  return costs;
}

/// Whether a pass can end with that step. The loop after a bilinear resize does the last blend of it.
bool can_end_pass(const Node& node, const StepTraits* next) {
  const bool is_blended = node.traits().role == Role::bilinear && next != nullptr &&
                          next->footprint == Footprint::point && next->role != Role::per_item;
  return can_store(node) && node.ends_loop && !is_blended && !node.declared.gives.masked &&
         node.traits().footprint != Footprint::join;
}

/// Of writing a byte of a step's images and reading it back. A turn waits for each cache line of those that
/// the cache cannot hold; a warp prefetches most. Nothing is known of where a remap reads, so tiles are no
/// safe way out there.
double cost_of_stored_byte(const Node& node, const Node* next) {
  const bool outgrows_cache = values_of(node.shape) * node.declared.gives.bytes > cacheable_bytes;
  if (!outgrows_cache || next == nullptr) return 1.5;
  if (next->traits().transposes) return 6;
  return next->zoom ? 1.8 : 1.5;
}

/// A step with statistics also goes through its whole input once.
double wanted_of_input(const Node& node, const Shape& input, double wanted) {
  return wanted * input_per_value(node, input) + (node.traits().needs_statistics ? values_of(input) : 0);
}

/// Stores a step whose values would be computed so often that writing them out costs less. `wanted` is how
/// many values are asked of the last.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void place_edges(Nodes& chain, double wanted, bool may_store) {
  using Choice = PlannerSettings::Choice;
  // The tiles of a gather are boxes around slanted areas, and overlap.
  constexpr double tile_overlap = 1.7, cost_of_tiled_value = 3;
  const Choice choice = planner_settings().choice;
  const std::vector<double> costs = costs_so_far(chain);
  for (auto step = std::ssize(chain) - 1; step >= 0; --step) {
    Node& node = chain[step];
    const Node* const later = step + 1 < std::ssize(chain) ? &chain[step + 1] : nullptr;
    const StepTraits* const next = later != nullptr ? &later->traits() : nullptr;
    const bool tiled = next != nullptr && reads_by_tiles(*next) && costs[step] > 0;
    const double all = values_of(node.shape), repeats = wanted * (tiled ? tile_overlap : 1) / all;
    const bool storable = may_store && costs[step] > 0 && can_end_pass(node, next);
    const bool cheaper = (repeats - 1) * costs[step] + (tiled ? repeats * cost_of_tiled_value : 0) >
                         cost_of_stored_byte(node, later) * node.declared.gives.channel_bytes;
    node.edge = Edge::inlined;
    if (storable && (choice == Choice::by_cost ? cheaper : choice == Choice::always_store)) {
      node.edge = Edge::stored;
      wanted = all;
    } else if (tiled || (next != nullptr && (next->rows > 1 || next->footprint == Footprint::resample))) {
      node.edge = Edge::tiled;
    }
    for (Nodes& input : node.inputs) place_edges(input, wanted, may_store);
    if (step > 0) wanted = wanted_of_input(node, chain[step - 1].shape, wanted);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
void choose_arithmetic(Nodes& chain) {
  tabulate_byte_loops(chain);
  use_integers_where_exact(chain);
  for (Node& node : chain)
    for (Nodes& input : node.inputs) choose_arithmetic(input);
}

/// What a tile may take of a core's first cache, which is 32 KiB or more.
constexpr double first_cache_bytes = 30 * 1024;

/// What one column of a step takes of the cache, with the rows that the next step goes through again.
int kept_bytes(const Node& node, const Node* next) {
  const PixelType& type = node.declared.gives;
  const int bytes = node.fixed_point ? 2 * type.channels : type.bytes;
  if (next == nullptr) return node.traits().role == Role::cast ? 0 : bytes;
  const StepTraits& reader = next->traits();
  // A stage rounds its floats as it stores them.
  if (reader.role == Role::cast && next->ends_loop && node.traits().footprint != Footprint::point)
    return std::min(bytes, next->declared.gives.bytes);
  if (reader.rows == 1) return node.traits().in_memory ? 0 : bytes;
  if (reader.role == Role::sliding) return 4 * bytes;
  const bool as_floats = reader.role == Role::weighted_sum && reader.cols > 1 && !next->fixed_point;
  return reader.rows * (as_floats ? 4 * type.channels : bytes);
}

/// What the steps since the last stored one ask of the tasks' tiles.
struct TileNeeds {
  double cols = 4096;
  double bytes_per_column = 0;  ///< Of all the strips and the rows that are kept.
  double extra_rows = 0;        ///< Those that the windows make a tile start with.
  bool keeps_rows = false, by_tiles = false;

  void add_room(const Node& node, const Node* next) {
    const StepTraits& traits = node.traits();
    // A join has no strip of its own, and nor has an operation inside a loop.
    if (traits.footprint != Footprint::join && node.ends_loop) bytes_per_column += kept_bytes(node, next);
    // Four rows, four weights and a place for each value.
    if (traits.scheme == Scheme::cubic) bytes_per_column += 9 * node.declared.gives.bytes;
    if (reads_by_tiles(traits)) cols = std::min(cols, 512.0);
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
  void add(std::span<const Node> chain, double zoom) {
    for (auto step = std::ssize(chain) - 1; step >= 0; --step) {
      const Node& node = chain[step];
      const StepTraits& traits = node.traits();
      add_room(node, step + 1 < std::ssize(chain) ? &chain[step + 1] : nullptr);
      if (node.edge == Edge::stored && step + 1 < std::ssize(chain)) return;
      keeps_rows = keeps_rows || traits.footprint >= Footprint::window || traits.transposes ||
                   (step == 0 && !traits.in_memory && traits.built_in);
      extra_rows += (traits.rows - 1) / zoom;
      for (const Nodes& input : node.inputs)
        if (input.back().edge != Edge::stored) add(input, zoom);
      if (step == 0) return;
      const Node& input = chain[step - 1];
      if (reads_by_tiles(traits) && input.edge == Edge::tiled) {
        cols = std::min(cols, 128 / zoom);
        by_tiles = true;
        return;
      }
      if (traits.footprint != Footprint::resample || !input.shape.largest() || input.shape.empty()) continue;
      // What a shrinking step asks of the one before it has to stay in the cache too.
      zoom *= input.shape.largest().value_or(Size{}).width /
              std::max<double>(node.shape.largest().value_or(Size{}).width, 1);
      const bool from_memory = input.edge == Edge::stored || (step == 1 && input.traits().in_memory);
      cols = std::min(cols, (from_memory ? 4096 : 2048) / zoom);
    }
  }
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as the joins are nested
bool has_heavy_stage(const Nodes& chain) {
  for (const Node& node : chain) {
    if (node.traits().footprint >= Footprint::window || node.traits().transposes) return true;
    for (const Nodes& input : node.inputs)
      if (has_heavy_stage(input)) return true;
  }
  return false;
}

/// How often a walk makes a chain compute each value. A turn to another item drops all the rows that are
/// kept.
double repeats_under(const Nodes& chain, Walk walk) {
  if (!has_heavy_stage(chain)) return 1;
  if (walk == Walk::rows_twice) return 2;
  return walk == Walk::items ? 8 : 1;
}

}  // namespace

CpuTiles choose_tiles(std::span<const Node> chain, Index items, int threads) {
  TileNeeds needs;
  needs.add(chain, 1);
  // The strips have to fit the first cache, but each also costs some calls.
  needs.cols =
      std::min(needs.cols, std::max(first_cache_bytes / std::max(needs.bytes_per_column, 1.0), 128.0));
  const Shape& shape = chain.back().shape;
  const Index cols = shape.uniform() ? shape.cols() : Index{shape.largest().value_or(Size{}).width};
  const Index widest = std::max<Index>(static_cast<Index>(needs.cols) / 2 * 2, 2);
  // Strips of one width, which keep whole vectors and cache lines where they can. Whole rows are worth some
  // more room, since the processor prefetches them by itself.
  const Index across = 2 * cols <= 3 * widest && !needs.by_tiles ? 1 : divide_up(cols, widest);
  const Index even = divide_up(std::max<Index>(cols, 1), std::max<Index>(across, 1));
  const Index tile_cols = round_up(even, widest >= 64 ? 64 : 2);
  if (!needs.keeps_rows) return {1, tile_cols, false};
  if (needs.by_tiles) return {128, tile_cols, true, true};

  // Windows start each tile by computing rows that the tile above has too. So tiles are many times as tall as
  // that, unless threads would be left without work.
  const Index strips = items * divide_up(cols, tile_cols) * shape.largest().value_or(Size{}).height;
  const auto tall = static_cast<Index>(std::clamp(16 * needs.extra_rows, 32.0, 256.0));
  return {round_up(std::clamp<Index>(strips / (4 * threads), 16, tall), 2), tile_cols, true};
}

Plan plan_for_cpu(Nodes& chain, Walk walk) {
  // Parts of this size are long enough for all threads, and the caller's thread keeps no more than it needs.
  constexpr std::size_t usual_part = std::size_t{64} << 20;
  const std::size_t limit = planner_settings().workspace_bytes;
  Plan plan;
  // Tiles need no room that grows with the images, so they take over where the workspace would not do.
  for (const bool may_store : {!chain.back().shape.empty(), false}) {
    place_edges(chain, values_of(chain.back().shape) * repeats_under(chain, walk), may_store);
    plan = fit_into(chain, std::min(limit, usual_part), walk == Walk::tiles);
    if (plan.workspace_bytes <= limit) break;
  }
  choose_arithmetic(chain);
  return plan;
}

}  // namespace isogrid::detail
