#pragma once

#include <string_view>

#include "isogrid/memory/workspace.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/grid/reduce/runs.hpp"

namespace isogrid::detail {

/// One launch: where a result has several parts, the last block of a bunch to finish folds that bunch,
/// and goes on as a part of the next level.
template <class FirstStage, class Fold, class Output>
struct ReduceBody {
  using State = StateOf<Fold>;
  static constexpr bool starts_early = true;
  static constexpr int max_threads = Teams::threads;

  Reduction reduction;
  Teams teams;
  Index* arrivals;
  State* partials;
  Output output;
  Fold fold;
  FirstStage first_stage;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    const Seat seat = teams.seat_of(t);
    State state = first_stage(t, reduction, teams, seat, fold);
    if (teams.parts.value() > 1 && !fold_parts(t, seat, state)) return;
    if (seat.rank == 0 && seat.result < reduction.results) output.put(seat.result, fold.finish(state));
  }

  /// Returns whether this block is the one that is left with the state of all parts.
  ISOGRID_HD ISOGRID_INLINE bool fold_parts(const Thread& t, const Seat& seat, State& state) const {
    State* own = partials + seat.group * teams.partials() + seat.slot;
    Index* counters = arrivals + seat.group * teams.bunches();
    constexpr int each_bits = 3, each = 1 << each_bits;  // The states that one thread loads.
    const int bunch_bits = teams.size_bits + each_bits;
    for (int parts = static_cast<int>(teams.parts.value()), part = seat.part; parts > 1;) {
      if (seat.rank == 0) own[part * teams.stride()] = state;
      const int bunch = part >> bunch_bits, members = min(parts - (bunch << bunch_bits), 1 << bunch_bits);
      if (!arrives_last(t, counters[bunch], members, t.dynamic_shared<TeamMemory<Fold>>()->is_last))
        return false;

      const State* const first = own + ((bunch << bunch_bits) + seat.rank * each) * teams.stride();
      state = fold_states(fold, min(members - seat.rank * each, each),
                          [&](int i) { return first[i * teams.stride()]; });
      state = fold_team(t, teams, fold, state, seat.rank);

      own += parts * teams.stride();
      part = bunch;
      parts = ((parts - 1) >> bunch_bits) + 1;
      counters += parts;
    }
    return true;
  }
};

template <class Exec, class FirstStage, class Fold, class Output>
void launch_reduction(const Exec& exec, std::string_view call, const Reduction& reduction, const Teams& teams,
                      const FirstStage& first_stage, const Fold& fold, const Output& output) {
  using State = StateOf<Fold>;
  WorkspaceLease workspace{exec};
  LaunchScratch scratch;
  if (teams.parts.value() > 1)
    scratch =
        workspace.scratch(teams.groups * teams.bunches(), teams.groups * teams.partials() * sizeof(State));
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
