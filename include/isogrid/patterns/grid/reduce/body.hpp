#pragma once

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

}  // namespace isogrid::detail
