#pragma once

#include <functional>
#include <tuple>

#include "isogrid/chain/bound_chain.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/points/per_item_definition.hpp"

namespace isogrid {

namespace detail {

template <class Op>
struct MapEach : PointStep<Op> {
  static constexpr StepTraits traits{
      .name = "per_item",
      .cost = traits_of<Op>.cost,
      .channels = traits_of<Op>.channels == ChannelUse::permuted ? ChannelUse::mixed : traits_of<Op>.channels,
      .role = Role::per_item,
      .broadcasts = true,
      .uses_position = traits_of<Op>.uses_position,
      .built_in = traits_of<Op>.built_in};

  PairedList<Op> ops;

  Shape shape(const Shape& input) {
    return ops.pair_with(PointStep<Op>::shape(input), "per_item", "operations");
  }

  ApplyingEach<Op> bind(Binding& binding) const { return {ops.bind(binding, "operations")}; }
};

/// The stages of all the items give the same channels.
Recipe itemwise_stage(std::function<Recipe(Index item)> choose);

/// No rewrite looks at the steps of items.
constexpr StepTraits traits_for_each_item(StepTraits traits) {
  traits.broadcasts = true;
  if (!traits.keeps_size()) traits.sizing = Sizing::ragged;
  if (traits.role == Role::square_root) traits.role = Role::none;
  return traits;
}

/// The batch after a step for each item. `after(item, image)` gives the shape that its step makes of one
/// image.
Shape shape_of_each(const Shape& batch, FunctionRef<Shape(Index item, const Shape& image)> after);

template <class Own>
struct StepEach : Step {
  static constexpr StepTraits traits = traits_for_each_item(Own::traits);
  static_assert((traits.footprint == Footprint::window || traits.footprint == Footprint::address) &&
                    !Own::traits.broadcasts && !traits.needs_statistics,
                "isogrid: per_item takes point operations, flips, turns, pads and stencils; crop, resize, "
                "warp and adjust_contrast take lists themselves");

  using Takes = typename Own::Takes;
  template <class Value>
  static constexpr bool takes = Own::template takes<Value>;
  template <class Value>
  using Gives = typename Own::template Gives<Value>;

  std::vector<Own> steps;
  bool broadcasts = false;

  Shape shape(const Shape& input) {
    broadcasts = input.items() == 1;
    Shape batch = input.with_list(std::ssize(steps), "per_item", "steps");
    if constexpr (!traits.keeps_size())
      return shape_of_each(batch, [&](Index item, const Shape& image) { return steps[item].shape(image); });
    for (Own& step : steps) step.shape(input);
    return batch;
  }

  DefiningEach<DefinitionOf<Own>> bind(Binding& binding) const {
    std::vector<DefinitionOf<Own>> all;
    for (const Own& step : steps) all.push_back(step.bind(binding));
    return {{binding.keep<ItemList<DefinitionOf<Own>>>(std::move(all)).bind(binding, "steps"), broadcasts}};
  }

  template <class Input>
  static Recipe cpu_stage(const DefiningEach<DefinitionOf<Own>>& each) {
    return itemwise_stage([&each](Index item) {
      return Own::template cpu_stage<Input>(each.definitions.entries.in_place(item));
    });
  }
};

/// The same for filters that run as two passes.
template <class Own>
struct TwoPassesEach : CompoundStep {
  using Takes = typename Own::Takes;
  template <class Value>
  static constexpr bool takes = Own::template takes<Value>;

  std::vector<Own> steps;

  template <class Value>
  auto parts() const {
    return std::tuple{part<0, Value>(), part<1, Value>()};
  }

  template <int Which, class Value>
  auto part() const {
    StepEach<std::tuple_element_t<Which, decltype(steps[0].template parts<Value>())>> each;
    for (const Own& step : steps) each.steps.push_back(std::get<Which>(step.template parts<Value>()));
    return each;
  }
};

}  // namespace detail

/// A point operation with parameters of its own for each item: a list or a View of operations of one type,
/// paired with images as the boxes of `crop` are.
template <detail::List Operations>
auto per_item(const Operations& operations) {
  using Op = detail::EntryOf<Operations>;
  static_assert(
      std::is_trivially_copyable_v<Op> && std::is_default_constructible_v<Op>,
      "isogrid: the operations of per_item are plain structs, which hold their parameters by value");
  return detail::MapEach<Op>{{}, {detail::list_of(operations)}};
}

/// The same for a list of flips, of turns, of pads, or of stencils of one type.
template <detail::List Steps>
  requires std::derived_from<detail::EntryOf<Steps>, detail::Step>
auto per_item(const Steps& steps) {
  using Own = detail::EntryOf<Steps>;
  using Each = std::conditional_t<std::derived_from<Own, detail::CompoundStep>, detail::TwoPassesEach<Own>,
                                  detail::StepEach<Own>>;
  return Each{{}, {std::begin(steps), std::end(steps)}};
}

}  // namespace isogrid
