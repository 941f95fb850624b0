#include "isogrid/pipeline/erased_steps.hpp"

#include <cmath>

#include "pipeline/steps/border.hpp"

namespace isogrid::detail {

std::vector<Index> joined_extents(std::span<const Index> outer, std::span<const Index> axes) {
  std::vector<Index> extents{outer.begin(), outer.end()};
  extents.insert(extents.end(), axes.begin(), axes.end());
  return extents;
}

Argument argument_of(Border border) { return std::string{border_names[static_cast<int>(border)]}; }

NamedStep sized(std::string_view name, Size size, Arguments others) {
  others.insert(others.begin(), {{"width", int{size.width}}, {"height", int{size.height}}});
  return {name, std::move(others)};
}

NamedStep named(const Flip& flip) {
  return {flip.definition.left_right ? "flip_left_right" : "flip_up_down"};
}

NamedStep named(const Turn& turn) {
  const auto [flip, exchanged] = turn.definition;
  if (exchanged && !flip.left_right && !flip.up_down) return {"transpose"};
  return {"quarter_turns", {{"turns", (flip.left_right ? 2 : 0) + (exchanged ? 1 : 0)}}};
}

float deviation_with_reciprocal(float scale) {
  // Those that have it lie around the exact reciprocal, so one of the floats nearest to that is among them.
  const float nearest = 1 / scale, toward_zero = std::nextafter(nearest, 0.0f);
  if (1 / nearest == scale) return nearest;
  return 1 / toward_zero == scale ? toward_zero : std::nextafter(nearest, 2 * nearest);
}

Pipeline step_for_each_item(const NamedStep& model, const std::vector<NamedStep>& items) {
  std::vector<Arguments> each;
  each.reserve(items.size());
  for (const NamedStep& item : items) each.push_back(item.arguments);
  return Pipeline{std::vector{Call::make(model.name, model.arguments, &each)}};
}

void throw_operations_in_view() {
  throw TypeError{
      "per_item: a Pipeline takes a list of operations, and not a view; put this step before the pipeline"};
}

}  // namespace isogrid::detail
