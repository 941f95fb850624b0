#pragma once

#include <concepts>
#include <type_traits>

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/tap.hpp"
#include "isogrid/patterns/cpu/rows/nv12_writer.hpp"
#include "isogrid/patterns/cpu/transform.hpp"
#include "isogrid/patterns/grid/transform.hpp"
#include "isogrid/patterns/grid/transform_pairs.hpp"
#include "isogrid/patterns/launcher.hpp"

namespace isogrid {

namespace detail {

template <class Exec, class Plan, class Sink>
void run_transform(const Exec& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  if (shape.empty()) return;
  if constexpr (std::derived_from<Exec, Cpu>)
    transform_on_cpu(exec, shape, plan, sink);
  else
    transform_on_grid(exec, shape, plan, sink);
}

/// Throws what `run_transform` would for a launch past the executor's limits, and runs nothing.
template <class Exec, class Plan, class Sink>
void check_transform(const Exec& exec, const Shape& shape, const Plan& plan, const Sink& sink) {
  if constexpr (!std::derived_from<Exec, Cpu>) {
    static_assert(
        travels_as_bytes<Plan> && travels_as_bytes<Sink>,
        "isogrid: an operation that runs on Cuda or Emulator must be trivially copyable; let it hold a View, "
        "not a container");
    const auto check = [&](const Grid& grid, const auto&) {
      check_shared("transform", 0, grid.dynamic_shared_bytes, shared_limit_of(exec), fewer_stencils);
    };
    if (!shape.empty())
      transform_on_grid(Intercepting<Exec, decltype(check)>{exec, check}, shape, plan, sink);
  }
}

template <class Exec, class Steps>
void check_taps(const Exec& exec, const Steps& steps) {
  each_tap(steps, [&](const auto& chain, const auto& sink) {
    Binding binding{exec, "tap"};
    check_transform(exec, chain.shape(), chain.bind(binding), sink);
  });
}

/// For a chain that has been bound, which checked the views of its taps.
template <class Exec, class Steps>
void write_taps(const Exec& exec, const Steps& steps) {
  each_tap(steps, [&](const auto& chain, const auto& sink) {
    Binding binding{exec, "tap"};
    run_transform(exec, chain.shape(), chain.bind(binding), sink);
  });
}

}  // namespace detail

/// Computes every value of the chain and hands it to the sink, in one pass: one kernel on a GPU. Throws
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
    const auto plan = chain.bind(binding);
    const auto bound_sink = sink.template bind<Value>(binding, chain.shape());
    detail::check_transform(exec, chain.shape(), plan, bound_sink);
    detail::check_taps(exec, chain.steps());
    detail::write_taps(exec, chain.steps());
    detail::run_transform(exec, chain.shape(), plan, bound_sink);
    binding.succeed();
  } else {
    detail::wrong_type<Length + 1, Sink, typename Sink::Takes, Value>();
  }
}

template <class Sink>
void transform(const Executor&, detail::BrokenChain, const Sink&) {}

}  // namespace isogrid
