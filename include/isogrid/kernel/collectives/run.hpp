#pragma once

#include <concepts>
#include <type_traits>

#include "isogrid/kernel/collectives/loops.hpp"

// Runs a collective in the style of its group.
namespace isogrid::detail {

template <class Input>
struct HeldByThread {
  using Type = Input;
};

template <class T>
struct HeldByThread<PerThread<T>> {
  using Type = T;
};

/// The type of each thread's part of an argument.
template <class Input>
using Held = typename HeldByThread<Input>::Type;

template <class Collective>
concept DiffersByThread = Collective::differs_by_thread;

template <class Scratch, class Collective, class... Inputs>
ISOGRID_HD ISOGRID_INLINE auto run_on(const Team<Scratch>& team, const Collective& collective, Site site,
                                      const Inputs&... inputs) {
  return collective.on_threads(team, site, inputs...);
}

template <class Scratch, class Collective, class... Inputs>
ISOGRID_INLINE void loop_over_teams(const Team<Scratch>& own, const Collective& collective,
                                    typename Collective::Result* results, const Inputs*... inputs) {
  for (Ranks team{0, 0}; team.end < own.block_size;) {
    team = {team.end, team.end + min(own.stride, own.block_size - team.end)};
    if constexpr (DiffersByThread<Collective>) {
      collective.on_loops(team, results, inputs...);
    } else {
      const auto result = collective.template on_loops<widest_piece<Scratch>>(team, inputs...);
      for (int rank = team.first; rank < team.end; ++rank) results[rank] = result;
    }
  }
}

template <class Scratch, bool whole, class Collective, class... Inputs>
ISOGRID_HD ISOGRID_INLINE auto run_on(const BlockTeams<Scratch, whole>& teams, const Collective& collective,
                                      Site site, const PerThread<Inputs>&... inputs) {
  using Result = typename Collective::Result;
  const Block& block = *teams.block;
  // Under loops this is the first thread, and the others' values follow its own.
  const Dim3 thread = place_of(block).thread_idx;
#ifndef __CUDA_ARCH__
  // Loops need no scratch, but refuse what the other executors do.
  if constexpr (std::same_as<Scratch, LentScratch>)
    if (teams.own.needs_barriers()) teams.own.scratch.template check<Result>(block.size());
#endif
  if constexpr (whole && !DiffersByThread<Collective>) {
#ifndef __CUDA_ARCH__
    if (runs_as_loops(block))
      return collective.template on_loops<warp_size>({0, block.size()}, &inputs[thread]...);
#endif
    return collective.on_threads(teams.own, site, inputs[thread]...);
  } else {
    PerThread<Result> results{block};
#ifndef __CUDA_ARCH__
    if (runs_as_loops(block)) {
      loop_over_teams(teams.own, collective, &results[thread], &inputs[thread]...);
      return results;
    }
#endif
    results[thread] = collective.on_threads(teams.own, site, inputs[thread]...);
    return results;
  }
}

// What a refused call pretends to return, so that its static_assert is the only error.
template <class Collective, class Scratch>
ISOGRID_HD typename Collective::Result refused_result(const Team<Scratch>&);

template <class Collective, class Scratch, bool whole, class Result = typename Collective::Result>
ISOGRID_HD std::conditional_t<whole && !DiffersByThread<Collective>, Result, PerThread<Result>>
refused_result(const BlockTeams<Scratch, whole>&);

/// `fits` says whether the caller's own static_asserts passed.
template <bool fits, class G, class Collective, class... Inputs>
ISOGRID_HD ISOGRID_INLINE auto run_collective(const G& group, [[maybe_unused]] const Collective& collective,
                                              [[maybe_unused]] Site site,
                                              [[maybe_unused]] const Inputs&... inputs) {
  const auto teams = teams_of(group);
  constexpr bool block_style = requires { teams.own; };
  constexpr bool in_style = ((std::same_as<Inputs, Held<Inputs>> != block_style) && ...);
  constexpr bool copyable = (std::is_trivially_copyable_v<Held<Inputs>> && ...);
  static_assert(
      in_style,
      "isogrid: a collective takes plain values in a kernel of ig::Thread, and ig::PerThread values in "
      "a kernel of ig::Block");
  static_assert(copyable, "isogrid: the keys and values of a collective must be trivially copyable");
  if constexpr (fits && in_style && copyable)
    return run_on(teams, collective, site, inputs...);
  else
    return refused_result<Collective>(teams);
}

}  // namespace isogrid::detail
