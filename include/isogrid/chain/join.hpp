#pragma once

#include <initializer_list>
#include <tuple>

#include "isogrid/chain/bound_chain.hpp"
#include "isogrid/chain/join_definition.hpp"

namespace isogrid::detail {

/// Makes Tuples of a chain's values and those of other chains. `zip`, `select` and `where` start with one.
/// The back ends run the other chains themselves, so its definition is only those chains, bound.
template <class... Others>
struct Join : Step {
  static constexpr StepTraits traits{.name = "zip",
                                     .footprint = Footprint::join,
                                     .cost = 4 * sizeof...(Others),
                                     .channels = ChannelUse::mixed,
                                     .broadcasts = true};

  template <class Value>
  using Gives = Tuple<Value, typename Others::Value...>;

  using Takes = void;

  template <class Value>
  static constexpr bool takes = true;

  std::tuple<Others...> others;
  /// Gives the shape of the Tuples from those of all the chains, or refuses them.
  Shape (*common)(std::span<const Shape>);

  const std::tuple<Others...>& inputs() const { return others; }

  Shape shape(const Shape& input) const {
    return std::apply(
        [&](const Others&... each) { return common(std::initializer_list<Shape>{input, each.shape()...}); },
        others);
  }

  void declare(Node& node) const {
    std::apply([&](const Others&... each) { node.inputs = {nodes_of(rewritten(each))...}; }, others);
  }

  std::tuple<Bound<Others>...> bind(Binding& binding) const {
    return std::apply(
        [&](const Others&... each) { return std::tuple<Bound<Others>...>{bind_chain(each, binding)...}; },
        others);
  }
};

}  // namespace isogrid::detail
