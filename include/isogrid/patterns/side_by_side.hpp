#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>

#include "isogrid/patterns/grid/side_by_side.hpp"
#include "isogrid/patterns/transform.hpp"

namespace isogrid {

namespace detail {

template <class Steps, class Plan, class Sink>
struct Job {
  const Steps& steps;
  const Shape& shape;
  Plan plan;
  Sink sink;
};

/// How many of them, from the first, are chains each followed by a sink that takes its values.
template <class... Parts>
inline constexpr std::size_t fitting = 0;

template <class Steps, int Length, Sink Last, class... Rest>
inline constexpr std::size_t fitting<Chain<Steps, Length>, Last, Rest...> =
    Last::template takes<typename Steps::Value> ? 2 + fitting<Rest...> : 0;

/// Binds all, and only then calls `run(jobs...)`.
template <class Launch, class Steps, int Length, class Last, class... Rest>
void with_jobs(Binding& binding, const Launch& run, const Chain<Steps, Length>& chain, const Last& sink,
               const Rest&... rest) {
  using Value = typename Steps::Value;
  const Job<Steps, decltype(chain.bind(binding)), BoundSink<Last, Value>> job{
      chain.steps(), chain.shape(), chain.bind(binding), sink.template bind<Value>(binding, chain.shape())};
  binding.next_chain();
  if constexpr (sizeof...(Rest) == 0)
    run(job);
  else
    with_jobs(binding, [&](const auto&... later) { run(job, later...); }, rest...);
}

}  // namespace detail

/// `transform(exec, chain, sink, other_chain, other_sink, ...)` runs chains of any shapes and types side by
/// side: one kernel on a GPU. None may write what another reads or writes. A refused call has written
/// nothing.
template <std::derived_from<Executor> Exec, class... Parts>
  requires(sizeof...(Parts) > 2)
void transform(const Exec& exec, const Parts&... chains_and_sinks) {
  if constexpr (sizeof...(Parts) % 2 != 0) {
    static_assert(detail::never<Exec>,
                  "isogrid: transform takes a sink after each chain; to_all joins several");
  } else if constexpr (constexpr std::size_t good = detail::fitting<Parts...>; good < sizeof...(Parts)) {
    // Alone, the pair that does not fit says why.
    const auto parts = std::tie(chains_and_sinks...);
    isogrid::transform(exec, std::get<good>(parts), std::get<good + 1>(parts));
  } else if constexpr (detail::can_launch<Exec>()) {
    const auto run = [&](const auto&... jobs) {
      ((detail::check_transform(exec, jobs.shape, jobs.plan, jobs.sink),
        detail::check_taps(exec, jobs.steps)),
       ...);
      (detail::write_taps(exec, jobs.steps), ...);
      if constexpr (std::derived_from<Exec, Cpu>)
        (detail::run_transform(exec, jobs.shape, jobs.plan, jobs.sink), ...);
      else
        detail::transform_beside(exec, Grid{.blocks = {0}}, detail::NoBodies{}, jobs...);
    };
    detail::Binding binding{exec, "transform"};
    detail::with_jobs(binding, run, chains_and_sinks...);
    binding.succeed();
  }
}

}  // namespace isogrid
