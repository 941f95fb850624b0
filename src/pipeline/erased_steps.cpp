#include "isogrid/pipeline/erased_steps.hpp"

#include <cmath>

#include "core/text.hpp"
#include "pipeline/call.hpp"
#include "pipeline/steps/names.hpp"

namespace isogrid::detail {

std::vector<Index> joined_extents(std::span<const Index> outer, std::span<const Index> axes) {
  std::vector<Index> extents{outer.begin(), outer.end()};
  extents.insert(extents.end(), axes.begin(), axes.end());
  return extents;
}

Argument argument_of(Border border) { return std::string{border_names[static_cast<int>(border)]}; }

Argument argument_of(Placement placement) {
  return std::string{placement_names[static_cast<int>(placement)]};
}
Argument argument_of(Sampling how) { return std::string{sampling_names[static_cast<int>(how)]}; }

NamedStep sized(std::string_view name, Size size, Arguments others) {
  others.insert(others.begin(), {{"width", int{size.width}}, {"height", int{size.height}}});
  return {name, std::move(others)};
}

Arguments arguments_of(const OneSize& sizes) { return sized("", sizes.target.size, {}).arguments; }

Arguments arguments_of(const SizesByAspect& sizes) {
  const KeptAspect& rule = sizes.targets.rule;
  Arguments arguments{{"keep_aspect", true},
                      {"rounding", std::string{rounding_names[static_cast<int>(rule.rounding)]}}};
  if (rule.shortest != 0) arguments.emplace_back("shortest_edge", rule.shortest);
  return rule.within == Size{} ? arguments : sized("", rule.within, arguments).arguments;
}

Arguments arguments_of(const SizeList& sizes) {
  std::vector<int> widths, heights;
  for (const ResizeTarget& target : *sizes.targets.entries.owned()) {
    widths.push_back(target.size.width);
    heights.push_back(target.size.height);
  }
  return {{"width", widths}, {"height", heights}};
}

NamedStep named(const Flip& flip) {
  return {"flip", {{"left_right", flip.definition.left_right}, {"up_down", flip.definition.up_down}}};
}

NamedStep named(const Turn& turn) {
  const auto [flip, exchanged] = turn.definition;
  if (exchanged && !flip.left_right && !flip.up_down) return {"transpose"};
  return {"quarter_turns", {{"turns", (flip.left_right ? 2 : 0) + (exchanged ? 1 : 0)}}};
}

NamedStep named(const Stencil<Demosaic, 3, 3, Border>& mosaic) {
  return {"demosaic", {{"layout", std::string{bayer_names[static_cast<int>(mosaic.function.layout)]}}}};
}

NamedStep named(const LabToRgb& op) { return {"lab_to_rgb", {{"white", op.white}}}; }

NamedStep named(const Hue& op) { return {"adjust_hue", {{"turn", op.turn}}}; }

NamedStep named(const Noise& op) {
  return {"add_noise", {{"sigma", op.sigma}, {"seed", op.seed}, {"first_item", op.first_item}}};
}

NamedStep named(const Equalize<false>& step) {
  return {"equalize", {{"mode", step.statistics.kind == Statistics::equalization ? "opencv" : "pillow"}}};
}

NamedStep named(const Equalize<true>& step) {
  const Statistics& given = step.statistics;
  return {"clahe",
          {{"clip_limit", given.clip_limit},
           {"tiles_across", int{given.tiles.width}},
           {"tiles_down", int{given.tiles.height}}}};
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
  for (const NamedStep& item : items) {
    if (item.name != model.name)
      throw TypeError{
          text("per_item: a Pipeline takes steps of one name, but gets ", model.name, " and ", item.name)};
    each.push_back(item.arguments);
  }
  return Pipeline{std::vector{Call::make(model.name, model.arguments, &each)}};
}

void throw_no_steps_for_items() { throw ShapeError{"per_item: a Pipeline takes a list of one step or more"}; }

void throw_operations_in_view() {
  throw TypeError{
      "per_item: a Pipeline takes a list of operations, and not a view; put this step before the pipeline"};
}

}  // namespace isogrid::detail
