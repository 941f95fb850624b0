#pragma once

#include <string_view>

#include "isogrid/memory/workspace.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/grid/reduce/body.hpp"
#include "isogrid/patterns/reduction.hpp"

namespace isogrid::detail {

/// None, unless a result has several parts.
inline LaunchScratch scratch_for(const Teams& teams, std::size_t state_bytes, WorkspaceLease& workspace) {
  if (teams.parts.value() == 1) return {};
  return workspace.scratch(teams.groups * teams.bunches(), teams.groups * teams.partials() * state_bytes);
}

template <class Exec, class FirstStage, class Fold, class Output>
void launch_reduction(const Exec& exec, std::string_view call, const Reduction& reduction, const Teams& teams,
                      const FirstStage& first_stage, const Fold& fold, const Output& output) {
  using State = StateOf<Fold>;
  WorkspaceLease workspace{exec};
  const LaunchScratch scratch = scratch_for(teams, sizeof(State), workspace);
  launch_grid(
      exec, call, teams.grid(sizeof(TeamMemory<Fold>), sizeof(State)),
      ReduceBody<FirstStage, Fold, Output>{reduction, teams, scratch.counters,
                                           static_cast<State*>(scratch.states), output, fold, first_stage});
}

template <bool may_cross_lines, class Exec, class Fusion, class Fold, class Output>
void reduce_on_grid(const Exec& exec, std::string_view call, const Reduction& reduction, const Fusion& fusion,
                    const Fold& fold, const Output& output) {
  if constexpr (may_cross_lines) {
    if (reduction.crosses_lines) {
      using First = AcrossLines<Fusion, Fold>;
      const Teams teams =
          Teams::across_lines(reduction, First::run, sizeof(TeamMemory<Fold>), sizeof(StateOf<Fold>));
      launch_reduction(exec, call, reduction, teams, First{fusion}, fold, output);
      return;
    }
  }
  using First = AlongLines<Fusion, Fold>;
  const First stage{run_bits_for(reduction.cols, First::run), fusion};
  launch_reduction(exec, call, reduction, Teams::along_lines(reduction, First::run, sizeof(StateOf<Fold>)),
                   stage, fold, output);
}

}  // namespace isogrid::detail
