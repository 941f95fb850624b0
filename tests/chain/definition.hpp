#pragma once

#include "support/support.hpp"

// A chain as its steps define it: nothing rewritten, nothing stored, and each value computed by `at`.
namespace isogrid::test {

template <int Count, class Steps>
auto fused_up_to(const Steps& steps, detail::Binding& binding);

template <class Steps>
auto definition_of(const Steps& steps, detail::Binding& binding) {
  return fused_up_to<Steps::count>(steps, binding);
}

template <int Count, class Steps>
auto fused_up_to(const Steps& steps, detail::Binding& binding) {
  using namespace detail;
  const auto& step = get<Count - 1>(steps.links).step;
  constexpr StepTraits traits = Steps::declarations[Count - 1].traits;
  if constexpr (Count == 1) {
    return step.bind(binding);
  } else if constexpr (traits.role == Role::tap) {
    return fused_up_to<Count - 1>(steps, binding);
  } else {
    const auto then = [&]<class Last>(const Last& last) {
      auto before = fused_up_to<Count - 1>(steps, binding);
      return detail::Fused<decltype(before), Last>{before, last};
    };
    if constexpr (traits.footprint == Footprint::join)
      return std::apply(
          [&](const auto&... others) {
            return then(Joining<decltype(definition_of(others, binding))...>{
                {{definition_of(others, binding), others.shape().items() == 1}...},
                get<Count - 2>(steps.links).shape.items() == 1});
          },
          step.inputs());
    else
      return then(step.bind(binding));
  }
}

}  // namespace isogrid::test
