#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>

#include "isogrid/patterns/grid/side_by_side.hpp"
#include "isogrid/patterns/transform.hpp"

namespace isogrid {

namespace detail {

template <class Steps, class Sink, class Definition = BoundSink<Sink, typename Steps::Value>>
struct JobWithSink {
  static constexpr bool one_kernel = is_one_kernel<typename Bound<Steps>::Steps, InSink<Definition>>() &&
                                     trivially_copyable<Bound<Steps>> && trivially_copyable<Definition>;

  const Job<Steps>& job;
  const Bound<Steps>& chain;
  Definition sink;

  template <class Exec>
  void run_alone(const Exec& exec) const {
    job.template transform<Sink>(exec, sink);
  }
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
  const Job bound{chain.steps(), binding};
  const JobWithSink<Steps, Last> job{bound, bound.chain(), sink.template bind<Value>(binding, chain.shape())};
  binding.next_chain();
  if constexpr (sizeof...(Rest) == 0)
    run(job);
  else
    with_jobs(binding, [&](const auto&... later) { run(job, later...); }, rest...);
}

}  // namespace detail

/// `transform(exec, chain, sink, other_chain, other_sink, ...)` runs chains of any shapes and types side by
/// side: one kernel on a GPU, unless one of them may store a step. None may write what another reads or
/// writes. A refused call has written nothing.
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
    const auto run = [&]<class... Jobs>(const Jobs&... jobs) {
      (jobs.job.write_taps(exec), ...);
      if constexpr (!std::derived_from<Exec, Cpu> && (Jobs::one_kernel && ...))
        detail::transform_beside(exec, Grid{.blocks = {0}}, detail::NoBodies{}, jobs...);
      else
        (jobs.run_alone(exec), ...);
    };
    detail::Binding binding{exec, "transform"};
    detail::with_jobs(binding, run, chains_and_sinks...);
    binding.succeed();
  }
}

}  // namespace isogrid
