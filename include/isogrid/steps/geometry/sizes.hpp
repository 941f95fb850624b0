#pragma once

#include <string_view>
#include <vector>

#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/geometry/sizes_definition.hpp"

namespace isogrid {

/// The shorter side gets that length, unless the longer one would then pass `longest`. A `longest` of 0 is no
/// limit.
constexpr KeptAspect shortest_edge(CheckedInt length, CheckedInt longest = 0,
                                   Rounding rounding = Rounding::down) {
  return {length > 0 ? int{length} : -1, {longest, longest}, rounding};
}

/// The largest size that fits.
constexpr KeptAspect fit_within(Size size, Rounding rounding = Rounding::down) { return {0, size, rounding}; }

constexpr KeptAspect longest_edge(CheckedInt length, Rounding rounding = Rounding::down) {
  return fit_within({length, length}, rounding);
}

namespace detail {

// These throw ShapeError for a size that makes no sense, and for an empty input unless the output is empty
// too.
Shape shape_after_resize(const Shape& input, Size size, std::string_view call);
Shape shape_after_resize(const Shape& input, const KeptAspect& rule);
Shape shape_after_resize(const Shape& batch, const ItemList<ResizeTarget>& targets);

// What the step of a resize knows of its sizes. Each has `shape` and `bind`, as a step does.

struct OneSize {
  static constexpr Sizing sizing = Sizing::uniform;

  ResizeTarget target;

  Shape shape(const Shape& input) const { return shape_after_resize(input, target.size, "resize"); }
  ResizeTarget bind(Binding&) const { return target; }
};

struct SizesByAspect {
  static constexpr Sizing sizing = Sizing::as_before;

  TargetsByAspect targets;

  Shape shape(const Shape& input) {
    Shape output = shape_after_resize(input, targets.rule);
    targets.is_shared = output.uniform();
    targets.shared = ResizeTarget{output.largest().value_or(Size{})};
    return output;
  }
  TargetsByAspect bind(Binding&) const { return targets; }
};

struct SizeList {
  static constexpr Sizing sizing = Sizing::ragged;

  explicit SizeList(std::span<const Size> sizes)
      : targets{ItemList{std::vector<ResizeTarget>(sizes.begin(), sizes.end())}} {}

  PairedList<ResizeTarget> targets;

  Shape shape(const Shape& input) {
    return shape_after_resize(targets.pair_with(input, "resize", "sizes"), targets.entries);
  }
  ListedTargets bind(Binding& binding) const { return {targets.bind(binding, "sizes")}; }
};

}  // namespace detail

}  // namespace isogrid
