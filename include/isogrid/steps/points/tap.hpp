#pragma once

#include "isogrid/steps/geometry/crop.hpp"
#include "isogrid/steps/sinks/write.hpp"

namespace isogrid {

namespace detail {

/// Leaves the chain as it is. Later steps may ask for any of its pixels any number of times, so the view is
/// written by a pass of its own, and the chain runs without this step.
template <class T, int Rank>
struct Tap : Step {
  using Takes = T;
  static constexpr StepTraits traits{.name = "tap", .cost = 0, .role = Role::tap};

  template <class Value>
  static constexpr bool takes = Storable<Value, T>;

  template <class Value>
  using Gives = Value;

  View<T, Rank> view;

  /// Whether it can cut or fill out images of several sizes to those of the view.
  static constexpr bool crops = Rank >= 3 && Pixel<T>;

  Size size() const { return {.width = view.extent(Rank - 1), .height = view.extent(max(Rank - 2, 0))}; }

  Shape shape(const Shape& input) const {
    (crops && !input.uniform() ? input.with_size(size()) : input).require_fit(view.extents(), 0, "tap");
    return input;
  }

  /// Calls `visit(steps, sink)` with its pass.
  template <class Before, class Visit>
  void pass(const Before& before, const Visit& visit) const {
    if (view.empty()) return;
    const Write<T, Rank> sink{{}, view};
    if (before.shape().uniform()) return visit(before, sink);
    if constexpr (crops && may_be_ragged(Before::declarations, Before::count - 1))
      visit(append(before, isogrid::crop({.width = size().width, .height = size().height}), 0), sink);
  }
};

/// Calls `visit(steps, sink)` with the pass of each tap among the steps, and in the other chains that they
/// read.
template <int I = 0, class Steps, class Visit>
void each_tap(const Steps& steps, const Visit& visit) {
  const auto& step = get<I>(steps.links).step;
  if constexpr (Steps::declarations[I].traits.role == Role::tap) step.pass(first_steps<I>(steps), visit);
  if constexpr (Steps::declarations[I].traits.footprint == Footprint::join)
    std::apply([&](const auto&... others) { (each_tap(others, visit), ...); }, step.inputs());
  if constexpr (I + 1 < Steps::count) each_tap<I + 1>(steps, visit);
}

}  // namespace detail

/// Writes every value at this step to the view, as `write` would, whenever the chain is run. That takes a
/// launch of its own; the chain itself runs just as it would without the tap. Images of several sizes each go
/// to the top left of their item of the view, cut off or filled out with 0.
template <class T, int Rank>
detail::Tap<std::remove_const_t<T>, Rank> tap([[maybe_unused]] View<T, Rank> view) {
  static_assert(!std::is_const_v<T>, "isogrid: tap needs a view that is not const");
  if constexpr (std::is_const_v<T>)
    return {};
  else
    return {{}, view};
}

}  // namespace isogrid
