#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "isogrid/chain/bound_chain.hpp"
#include "isogrid/chain/cpu_loop.hpp"
#include "isogrid/steps/points/only_for_definition.hpp"

namespace isogrid {
namespace detail {

/// Which items of a batch take a step. Copies are cheap.
class ItemFlags {
 public:
  explicit ItemFlags(const std::vector<bool>& flags);

  Index size() const { return size_; }
  bool operator[](Index item) const { return ((*words_)[item >> 5] >> (item & 31) & 1) != 0; }

  /// The items that both have. Throws ShapeError if the two are not for as many.
  ItemFlags around(const ItemFlags& inner) const;

  /// The batch with an item for each flag. Throws ShapeError if they do not pair up.
  Shape pair_with(const Shape& input) const { return input.with_list(size_, "only_for", "flags"); }

  /// The same as a step is to see it. One that changes sizes must not refuse an image that skips it, so
  /// those stand there with the size of an image that takes it.
  Shape seen_by(const StepTraits& step, const Shape& input) const;

  /// After a step that makes `of_step` of what it sees.
  Shape shape_after(const Shape& of_step, const Shape& input) const;

  BoundFlags bind(Binding& binding) const;

 private:
  std::shared_ptr<const std::vector<std::uint32_t>> words_;
  Index size_;
};

/// A null `bypass` leaves the input as it is.
Recipe skipping_stage(const BoundFlags& flags, Recipe applied, Recipe bypass);

constexpr StepTraits traits_when_skipped(StepTraits traits) {
  if (!traits.keeps_size()) traits.sizing = Sizing::ragged;
  if (traits.channels == ChannelUse::permuted) traits.channels = ChannelUse::mixed;
  if (traits.role != Role::flip)
    traits.role = traits.footprint == Footprint::point ? Role::per_item : Role::none;
  traits.scheme = Scheme::patches;
  traits.broadcasts = true;
  return traits;
}

/// One step that is not compound.
template <class Own>
struct Skippable : Step {
  static constexpr StepTraits traits = traits_when_skipped(Own::traits);
  static_assert(traits.footprint != Footprint::join && Own::traits.role != Role::tap && !traits.picks_items,
                "isogrid: only_for takes no step that reads or writes other images");

  using Inner = DefinitionOf<Own>;
  using Definition =
      std::conditional_t<traits.footprint == Footprint::point, SkippingOperation<Inner>, Skipping<Inner>>;

  template <class Value>
  static constexpr bool takes = Own::template takes<Value>;

  template <class Value>
  using Gives = typename Own::template Gives<Value>;

  Own step;
  ItemFlags flags;
  bool broadcasts = false;

  Shape shape(const Shape& input) {
    broadcasts = input.items() == 1;
    return flags.shape_after(step.shape(flags.seen_by(Own::traits, input)), input);
  }

  void declare(Node& node) const {
    step.declare(node);
    node.weights.clear();
  }

  Definition bind(Binding& binding) const {
    return {Skipping<Inner>{step.bind(binding), flags.bind(binding), broadcasts}};
  }

  template <class Input>
  static Recipe cpu_stage(const Definition& skipping) {
    using From = std::conditional_t<traits.works_in_floats && !TunedChannel<ChannelOf<Input>>, float,
                                    ChannelOf<Input>>;
    using To = ChannelOf<Gives<Input>>;
    Recipe bypass;
    if constexpr (!std::same_as<From, To>) bypass = operation_stage<From>(added_cast<To>);
    return skipping_stage(skipping.flags, Own::template cpu_stage<Input>(skipping.definition), bypass);
  }
};

/// Stands for a set of types in error messages.
struct PixelsWhoseChannelsTheStepKeeps;

template <class Next>
struct OnlyFor : CompoundStep {
  using Takes = PixelsWhoseChannelsTheStepKeeps;

  template <class Value>
  using Own = decltype(step_for<Value>(std::declval<Next>()));

  template <class Value>
  static constexpr bool takes = [] {
    if constexpr (!Own<Value>::template takes<Value> || std::derived_from<Own<Value>, CompoundStep>)
      return Own<Value>::template takes<Value>;
    else
      return Storable<Value, typename Own<Value>::template Gives<Value>>;
  }();

  Next next;
  ItemFlags flags;

  template <class Value>
  auto parts() const {
    if constexpr (std::derived_from<Own<Value>, CompoundStep>)
      return std::apply([&]<class... Parts>(
                            const Parts&... each) { return std::tuple{OnlyFor<Parts>{{}, each, flags}...}; },
                        step_for<Value>(next).template parts<Value>());
    else
      return std::tuple{Skippable<Own<Value>>{{}, step_for<Value>(next), flags}};
  }
};

template <class Steps>
auto with_flags(const ItemFlags& flags, const Steps& steps) {
  if constexpr (is_composed<Steps>)
    return with_flags(flags, steps.first) | with_flags(flags, steps.second);
  else
    return OnlyFor<Steps>{{}, steps, flags};
}

template <class Next>
OnlyFor<Next> with_flags(const ItemFlags& flags, const OnlyFor<Next>& step) {
  return {{}, step.next, flags.around(step.flags)};
}

}  // namespace detail

/// Applies the steps to the items whose flags are true. The others keep their values and their size, in the
/// type that the steps give. The flags pair with images as the boxes of `crop` do.
template <class Steps>
  requires(std::is_class_v<Steps> && !std::derived_from<Steps, detail::RunTimeSteps>)
auto only_for(const std::vector<bool>& flags, const Steps& steps) {
  return detail::with_flags(detail::ItemFlags{flags}, steps);
}

}  // namespace isogrid
