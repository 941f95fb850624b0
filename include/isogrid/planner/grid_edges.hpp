#pragma once

#include <array>

#include "isogrid/planner/grid_cost.hpp"

// The passes that decide, on a grid, which steps' results are stored. Each choice that is left open until the
// sizes are known costs kernels to compile, so the first pass settles all that the declarations can.
namespace isogrid::detail {

/// What may become of a step's result. It is fused if it is inlined into the next step, or goes there by a
/// tile.
enum class EdgeChoice { fuse, either, store };

using EdgeChoices = std::array<EdgeChoice, max_steps>;

/// What a kernel of steps `first` to `end - 1` ends in.
constexpr Ending ending_of(Declarations steps, int end, const Ending& last, bool is_last) {
  return is_last ? last : Ending{.element_bytes = steps[end - 1].gives.bytes};
}

/// Turns each `either` into what costs least in all.
constexpr EdgeChoices cheapest_edges(Declarations steps, EdgeChoices choices, const Volumes& volumes,
                                     const Ending& ending) {
  // The least cost of having the first `end` steps stored, and where the last kernel of that plan starts. The
  // chain's own ending comes one place after its last step, since that too may have to be stored.
  const int count = static_cast<int>(steps.size());
  std::array<double, max_steps + 2> least{};
  std::array<int, max_steps + 2> start{};
  for (int place = 1; place <= count + 1; ++place) {
    const bool is_last = place > count;
    const int end = min(place, count);
    if (!is_last && choices[end - 1] == EdgeChoice::fuse) continue;
    least[place] = std::numeric_limits<double>::max();
    for (int first = place - 1; first >= 0; --first) {
      if (first > 0 && choices[first - 1] == EdgeChoice::fuse) continue;
      const Ending its_ending = ending_of(steps, end, ending, is_last);
      const double stored_last =
          !is_last && end == count ? volumes[end - 1].values * steps[end - 1].gives.bytes : 0;
      const double cost =
          least[first] + cost_of({steps, first, end}, volumes, its_ending) + cost_of_byte * stored_last;
      if (cost <= least[place]) {
        least[place] = cost;
        start[place] = first;
      }
      if (first > 0 && choices[first - 1] == EdgeChoice::store) break;
    }
  }
  choices = {};
  for (int first = start[count + 1]; first > 0; first = start[first]) choices[first - 1] = EdgeChoice::store;
  return choices;
}

/// Whether the images after that step may differ in size. The host may then not know how much room they take.
constexpr bool may_be_ragged(Declarations steps, int step) {
  while (step > 0 && steps[step].traits.sizing == Sizing::as_before) --step;
  return steps[step].traits.sizing == Sizing::ragged;
}

/// The work that a step would repeat, or take off its tuned path, by fusing what comes before it.
struct Upstream {
  int cost = 0, heavy_cost = 0;  ///< The second is the part that `is_heavy_on_points`.
  int window_area = 1;
  bool resamples = false;
  bool filters = false;  ///< It resamples with many taps, which only its own scheme shares.

  constexpr void add(const StepTraits& traits) {
    cost += traits.in_memory ? 0 : traits.cost;
    heavy_cost += is_heavy_on_points(traits) ? traits.cost : 0;
    window_area = min(window_area * traits.rows * traits.cols, 1 << 16);
    resamples = resamples || traits.footprint > Footprint::window || traits.transposes;
    filters = filters || traits.scheme == Scheme::resampling || traits.scheme == Scheme::cubic;
  }

  /// Windows are quick only on tiles, so they may be stored even for a step that reads each value once.
  constexpr bool needs_tiles() const { return window_area > 1; }

  /// Whether computing it for each item of a batch could cost more than writing it out once.
  constexpr bool is_costly() const { return needs_tiles() || filters || cost > 40; }

  constexpr bool may_be_stored_for(const StepTraits& next, bool is_batch) const {
    if (next.broadcasts && !is_batch && is_costly()) return true;
    switch (next.footprint) {
      case Footprint::source:
      case Footprint::point: return false;
      case Footprint::join: return needs_tiles() || filters;
      case Footprint::address: return needs_tiles() || filters || (next.transposes && resamples);
      case Footprint::window: return resamples || window_area > 1 || heavy_cost > 16;
      case Footprint::resample:
      case Footprint::gather: return cost > (next.taps == 0 || next.taps > 4 ? 0 : 6);
    }
    return false;
  }
};

/// Windows in a row keep the size of their images, so which of them share a kernel does not depend on it.
constexpr void settle_edges_between_windows(Declarations steps, EdgeChoices& choices) {
  for (int end = static_cast<int>(steps.size()); end > 0; --end) {
    const int first = Segment{steps, 0, end}.first_on_tiles();
    EdgeChoices between{};
    bool has_window = false;
    for (int step = first; step < end; ++step) {
      const bool is_window = steps[step].traits.footprint == Footprint::window;
      if (is_window && has_window) between[step - 1] = EdgeChoice::either;
      has_window = has_window || is_window;
    }
    if (!has_window) continue;
    if (first > 1) between[first - 1] = EdgeChoice::store;
    Volumes large{};
    large.fill({.values = 1e9});
    const EdgeChoices best = cheapest_edges(steps.first(end), between, large, {});
    for (int step = first; step < end; ++step)
      if (between[step] == EdgeChoice::either)
        choices[step] =
            best[step] == EdgeChoice::store && may_be_ragged(steps, step) ? EdgeChoice::either : best[step];
    end = first;
  }
}

/// Stores a step wherever a kernel would have more lists than its parameters have room for.
constexpr void limit_lists(Declarations steps, EdgeChoices& choices) {
  constexpr int most_lists = 7;
  for (int step = 1, lists = 1; step < std::ssize(steps); ++step) {
    const StepTraits& traits = steps[step].traits;
    if (choices[step - 1] == EdgeChoice::store) lists = 0;
    if (!traits.has_list && !traits.broadcasts) continue;
    if (++lists <= most_lists) continue;
    choices[step - 1] = EdgeChoice::store;
    lists = 1;
  }
}

constexpr EdgeChoices edge_choices(Declarations steps, const Ending& ending) {
  EdgeChoices choices{};
  Upstream upstream;
  bool is_batch = false;  // After a list of boxes there is seldom just one image.
  for (int step = 0; step < std::ssize(steps); ++step) {
    upstream.add(steps[step].traits);
    is_batch = is_batch || steps[step].traits.sizing == Sizing::ragged;
    const bool is_last = step + 1 == std::ssize(steps);
    // The pass for statistics would compute all the steps before it once more.
    if (!is_last && steps[step + 1].traits.needs_statistics &&
        (upstream.cost > 12 || upstream.needs_tiles())) {
      choices[step] = may_be_ragged(steps, step) ? EdgeChoice::either : EdgeChoice::store;
      upstream = {};
      continue;
    }
    const bool suits_ending = ending.takes_tiles ? ending.rows_at_once == 1 || !upstream.filters
                                                 : !(upstream.needs_tiles() || upstream.filters);
    if (is_last ? suits_ending : !upstream.may_be_stored_for(steps[step + 1].traits, is_batch)) continue;
    choices[step] = EdgeChoice::either;
    // The work so far has its chance to be stored here, so later edges need not count it again. Windows in a
    // row are the exception: they stay fused with each other, and the edge after the last one counts them
    // all.
    if (is_last || upstream.resamples || steps[step + 1].traits.footprint != Footprint::window) upstream = {};
  }
  settle_edges_between_windows(steps, choices);
  limit_lists(steps, choices);
  return choices;
}

/// Whether a chain is one kernel whatever its sizes.
constexpr bool is_always_fused(Declarations steps, const Ending& ending) {
  for (const Declaration& step : steps)
    if (step.traits.needs_statistics) return false;
  return edge_choices(steps, ending) == EdgeChoices{};
}

/// What a chain ends in when a join reads it.
inline constexpr Ending ending_in_join{.takes_tiles = false};

}  // namespace isogrid::detail
