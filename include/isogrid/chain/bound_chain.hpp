#pragma once

#include <tuple>
#include <utility>

#include "isogrid/chain/chain.hpp"

// From a chain as its user wrote it to what the back ends run: rewritten, bound to an executor, and declared
// to the planner.
namespace isogrid::detail {

template <class Steps>
inline constexpr Rewriting rewriting_of = rewrite(Steps::declarations);

template <int Place, class Steps, class Done>
auto rewritten_from(const Steps& steps, Done done) {
  if constexpr (Place == rewriting_of<Steps>.count) {
    return done;
  } else {
    constexpr Rewriting::Entry entry = rewriting_of<Steps>.entries[Place];
    const auto& link = get<entry.step>(steps.links);
    if constexpr (entry.on_square)
      return rewritten_from<Place + 1>(steps, append(done, link.step.on_square(), link.number));
    else
      return rewritten_from<Place + 1>(steps, append(done, link.step, link.number));
  }
}

template <class Steps>
auto rewritten(const Steps& steps) {
  constexpr bool unchanged = [] {
    bool same = rewriting_of<Steps>.count == Steps::count;
    for (int i = 0; same && i < Steps::count; ++i)
      same = rewriting_of<Steps>.entries[i].step == i && !rewriting_of<Steps>.entries[i].on_square;
    return same;
  }();
  if constexpr (unchanged)
    return steps;
  else
    return rewritten_from<1>(steps, first_steps<1>(steps));
}

template <class... All>
Nodes nodes_of(const Links<All...>& chain) {
  Nodes nodes;
  const auto add = [&](const auto& link) {
    link.step.declare(append_node(nodes, Links<All...>::declarations[nodes.size()], link.number, link.shape));
  };
  with_elements(chain.links, [&](const All&... links) { (add(links), ...); });
  return nodes;
}

template <class AnyStep>
auto bind_step(const AnyStep& step, Binding& binding) {
  if constexpr (AnyStep::traits.footprint > Footprint::join) binding.moves_pixels();
  return step.bind(binding);
}

template <class AnyStep>
using DefinitionOf = decltype(std::declval<const AnyStep&>().bind(std::declval<Binding&>()));

template <class Steps>
struct BoundChain;

/// Steps with their definitions for one launch.
template <class... All>
struct BoundChain<Links<All...>> {
  using Steps = Links<All...>;

  Steps steps;
  TupleSlots<std::index_sequence_for<All...>, DefinitionOf<typename All::Step>...> definitions;

  BoundChain(Steps&& links, Binding& binding)
      : BoundChain{std::move(links), binding, std::index_sequence_for<All...>{}} {}

 private:
  template <std::size_t... I>
  BoundChain(Steps&& links, Binding& binding, std::index_sequence<I...>)
      : steps{std::move(links)}, definitions{{bind_step(get<I>(steps.links).step, binding)}...} {}
};

template <class Steps>
using Bound = BoundChain<decltype(rewritten(std::declval<const Steps&>()))>;

/// Checks all the memory that the chain reads.
template <class Steps>
Bound<Steps> bind_chain(const Steps& steps, Binding& binding) {
  return {rewritten(steps), binding};
}

}  // namespace isogrid::detail
