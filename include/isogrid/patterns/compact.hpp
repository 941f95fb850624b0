#pragma once

#include <concepts>
#include <limits>
#include <utility>

#include "isogrid/patterns/cpu/compact.hpp"
#include "isogrid/patterns/grid/compact.hpp"
#include "isogrid/patterns/job.hpp"
#include "isogrid/steps/points/where.hpp"

namespace isogrid {

/// Packs the values that the chain's `where` keeps into the front of `kept`, in row-major order, and leaves
/// their number in the one element of `kept_count`. The unused elements of `kept` stay as they are.
/// It does not wait for a GPU.
template <std::derived_from<Executor> Exec, class Steps, int Length, class Element, std::integral Count>
void compact(const Exec& exec, const detail::Chain<Steps, Length>& chain, View<Element, 1> kept,
             View<Count, 1> kept_count, Overflow overflow = Overflow::fail) {
  using Value = detail::Unmasked<typename Steps::Value>;
  if constexpr (std::is_const_v<Element> || std::is_const_v<Count>) {
    static_assert(detail::never<Element>, "isogrid: compact cannot write to a view of const");
  } else if constexpr (!detail::Storable<Value, Element>) {
    detail::wrong_type<Length + 1, View<Element, 1>, Element, Value>();
  } else if constexpr (detail::can_launch<Exec>()) {
    const detail::Reduction all{chain.shape(), detail::Everything{}, "compact"};
    detail::Binding binding{exec, "compact"};
    const detail::Job job{chain.steps(), binding};
    detail::bind_kept(binding, detail::region_of(kept), detail::region_of(kept_count),
                      std::numeric_limits<Count>::max(), "compact");
    const detail::Results<Element> output{detail::Elements{detail::region_of(kept)}};
    const detail::KeptCount total{detail::region_of(kept_count).data, sizeof(Count), kept.size()};
    const bool must_fit = overflow == Overflow::fail && all.length() > kept.size();
    job.with_values(exec, detail::Walk::rows_twice, [&](const auto& values) {
      if constexpr (std::derived_from<Exec, Cpu>)
        detail::compact_on_cpu<typename Steps::Value>(exec, all, values, output, total, must_fit);
      else
        detail::compact_on_grid(exec, all, values, output, total, must_fit);
    });
    job.write_taps(exec);
  }
}

template <class Element, class Count>
void compact(const Executor&, detail::BrokenChain, View<Element, 1>, View<Count, 1>, Overflow = {}) {}

/// Keeps the values for which `test(value)` is true.
template <std::derived_from<Executor> Exec, class Input, class Test, class Element, class Count>
void compact(const Exec& exec, const Input& chain, Test test, View<Element, 1> kept,
             View<Count, 1> kept_count, Overflow overflow = Overflow::fail) {
  isogrid::compact(exec, chain | isogrid::where(std::move(test)), kept, kept_count, overflow);
}

}  // namespace isogrid
