#pragma once

#include "pipeline/call.hpp"

namespace isogrid::detail {

/// For a flip, a turn, a pad or a stencil, whose arguments may differ from item to item. See StepEach.
Resolver resolver_for_all_or_each(const Call& call, const std::function<Resolver(const Call&)>& make);

template <Resolver (*Make)(const Call&)>
Resolver for_all_or_each(const Call& call) {
  return resolver_for_all_or_each(call, Make);
}

}  // namespace isogrid::detail
