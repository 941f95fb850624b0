#pragma once

#include <concepts>
#include <type_traits>

#include "isogrid/patterns/job.hpp"

namespace isogrid {

/// Computes every value of the chain and hands it to the sink, fused as far as that pays. Throws
/// ShapeError or SpaceError, having written nothing, if the sink does not fit or some memory is out of the
/// executor's reach.
template <std::derived_from<Executor> Exec, class Steps, int Length, class Sink>
void transform(const Exec& exec, const detail::Chain<Steps, Length>& chain, const Sink& sink) {
  using Value = typename Steps::Value;
  if constexpr (!detail::Sink<Sink>) {
    static_assert(std::is_same_v<Sink, detail::BrokenSink>,
                  "isogrid: the last argument of transform is a sink, such as write(view) or planar(view)");
  } else if constexpr (!detail::can_launch<Exec>()) {
    return;
  } else if constexpr (Sink::template takes<Value>) {
    detail::Binding binding{exec, "transform"};
    const detail::Job job{chain.steps(), binding};
    const auto bound_sink = sink.template bind<Value>(binding, chain.shape());
    job.write_taps(exec);
    job.template transform<Sink>(exec, bound_sink);
    binding.succeed();
  } else {
    detail::wrong_type<Length + 1, Sink, typename Sink::Takes, Value>();
  }
}

template <class Sink>
void transform(const Executor&, detail::BrokenChain, const Sink&) {}

}  // namespace isogrid
