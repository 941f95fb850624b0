#pragma once

#include <tuple>

#include "isogrid/chain/bound_chain.hpp"
#include "isogrid/chain/cpu_loop.hpp"

// Gives the nodes of a bound chain their stages.
namespace isogrid::detail {

template <class Steps>
auto add_stages(const BoundChain<Steps>& chain, Nodes& nodes);

template <int I, class Steps, class Open>
auto add_stages_from(const BoundChain<Steps>& chain, const Open& open) {
  if constexpr (I == Steps::count) {
    return open;
  } else {
    using Own = typename Steps::template At<I>::Step;
    using Gives = typename Steps::template At<I>::Value;
    const auto& definition = get<I>(chain.definitions);
    Nodes& nodes = open.nodes;
    if constexpr (Own::traits.footprint == Footprint::point) {
      return add_stages_from<I + 1>(chain, open.template then<Own>(definition));
    } else if constexpr (Own::traits.footprint == Footprint::join) {
      const std::size_t place = open.close();
      nodes[place].stage = join_stage();
      auto input = nodes[place].inputs.begin();
      std::apply([&](const auto&... others) { (add_stages(others, *input++).close(), ...); }, definition);
      return add_stages_from<I + 1>(chain, OpenLoop<JoinReader<Gives>>{nodes, place + 1});
    } else {
      using Input = typename Open::Value;
      using Taken = std::conditional_t<Own::traits.works_in_floats && !TunedChannel<ChannelOf<Input>>, float,
                                       ChannelOf<Input>>;
      const std::size_t place = open.template as<Taken>().close();
      nodes[place].stage = Own::template cpu_stage<Input>(definition);
      using Reader =
          std::conditional_t<Own::traits.role == Role::bilinear, BlendReader<Gives>, PlaneReader<Gives>>;
      return add_stages_from<I + 1>(chain, OpenLoop<Reader>{nodes, place + 1});
    }
  }
}

/// `nodes` are those of the chain's steps. Returns the chain's last loop, which is still open.
template <class Steps>
auto add_stages(const BoundChain<Steps>& chain, Nodes& nodes) {
  using Source = typename Steps::template At<0>;
  nodes[0].stage = Source::Step::cpu_stage(get<0>(chain.definitions));
  return add_stages_from<1>(chain, OpenLoop<PlaneReader<typename Source::Value>>{nodes, 1});
}

}  // namespace isogrid::detail
