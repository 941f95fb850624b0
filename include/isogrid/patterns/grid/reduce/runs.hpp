#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/patterns/grid/reduce/teams.hpp"
#include "isogrid/steps/points/where_definition.hpp"

// The first stage of a reduction on a grid: each thread computes runs of values and folds them.
namespace isogrid::detail {

/// The `values` of a fold, in registers.
template <class T, int N>
struct RunValues {
  Run<Masked<T>, N> run;

  ISOGRID_HD ISOGRID_INLINE const T& operator[](int i) const { return run[i].value; }
  ISOGRID_HD ISOGRID_INLINE bool kept(int i) const { return run[i].kept; }

  ISOGRID_HD ISOGRID_INLINE RunValues<ChannelOf<T>, N> channel(int c) const {
    return {make_run<N>([&](int i) { return Masked<ChannelOf<T>>{run[i].value[c], run[i].kept}; })};
  }

  ISOGRID_HD ISOGRID_INLINE RunValues without_nans() const {
    return {make_run<N>([&](int i) { return kept_if(run[i], !is_nan(run[i].value)); })};
  }
};

template <class Fold, class T, int N>
ISOGRID_HD ISOGRID_INLINE StateOf<Fold> fold_run(const Fold& fold, const Run<Masked<T>, N>& run,
                                                 Index first) {
  return gather(fold, fold.identity(), RunValues<T, N>{run},
                [&](const auto& leaf, const auto&, const auto& values) {
                  return fold_leaf<N>(leaf, values, 0, first);
                });
}

/// What decides the length of a reduction's runs.
struct RunCosts {
  std::size_t value_bytes, state_bytes;
  bool any_order, resamples;

  /// The longest run that neither fills the registers nor makes much code.
  constexpr int run(bool crosses_lines) const {
    const std::size_t by_value = 64 / value_bytes, by_state = any_order ? 16 : 512 / state_bytes;
    const auto most = static_cast<int>(std::bit_floor(max(min(by_value, by_state), std::size_t{1})));
    const int longest = crosses_lines ? 8 : 16;
    return min(most, resamples ? 4 : longest);
  }
};

template <class Image, class Fold>
inline constexpr RunCosts run_costs{sizeof(Unmasked<typename Image::Value>), sizeof(StateOf<Fold>),
                                    Fold::any_order, Image::lineage.resamples};

/// The bits that number the runs of a line. Lines are padded to a power of two, so that the tree over the
/// runs of all lines is the tree over the lines' trees.
ISOGRID_HD ISOGRID_INLINE int run_bits_for(Index cols, int run) {
  int bits = 0;
  while (Index{run} << bits < cols) ++bits;
  return bits;
}

template <class Fusion, class Fold>
struct AlongLines {
  using Image = decltype(std::declval<const Fusion&>().image(0));
  using State = StateOf<Fold>;
  static constexpr int run = run_costs<Image, Fold>.run(false);

  int run_bits;
  Fusion fusion;

  /// The state of the team's part, in rank 0.
  ISOGRID_HD ISOGRID_INLINE State operator()(const Thread& t, const Reduction& reduction, const Teams& teams,
                                             const Seat& seat, const Fold& fold) const {
    Index lines = seat.result < reduction.results ? reduction.lines : 0, cols = reduction.cols;
    Index steps = teams.steps;
    int bits = run_bits;
    if (reduction.irregular) {
      const Image image = fusion.image(seat.result);
      lines = image.rows();
      cols = image.cols();
      bits = run_bits_for(cols, run);
      while (steps * Teams::threads < lines << bits) steps *= 2;
    }

    // Only a team that fills its block takes steps enough to need the cascade's memory. Local memory in its
    // place costs a tenth of the bandwidth.
    Cascade cascade{fold, t.dynamic_shared<TeamMemory<Fold>>()->subtrees};
    Index number = seat.part * steps * Teams::threads + seat.rank;
    ISOGRID_NO_UNROLL
    for (Index step = 0; step < steps; ++step, number += teams.size()) {
      const Index line = number >> bits, col = (number - (line << bits)) * run;
      State state = fold.identity();
      if (line < lines && col < cols) {
        const auto [item, row] = reduction.line_of(seat.result, line);
        state = fold_columns(fusion.image(item), fold, row, col, cols - col,
                             reduction.first_index + line * cols + col);
      }
      if constexpr (!Fold::any_order) {
        if (step > 0) t.block().sync();
        state = fold_team(t, teams, fold, state, seat.rank);
      }
      if (Fold::any_order || seat.rank == 0) cascade.push(state);
    }
    return Fold::any_order ? fold_team(t, teams, fold, cascade.total(), seat.rank) : cascade.total();
  }

  ISOGRID_HD ISOGRID_INLINE static State fold_columns(const Image& image, const Fold& fold, Index row,
                                                      Index col, Index left_in_row, Index first) {
    if (left_in_row >= run && has_runs(image, {row, col, row, col + run - 1})) {
      const auto values = run_of<run>(image, row, col);
      return fold_run(fold, make_run<run>([&](int i) { return as_masked(values[i]); }), first);
    }
    // The last run of a row moves left until it fits, and keeps only what is its own.
    if constexpr (Fold::any_order && Image::lineage.in_memory && run == 16) {
      const auto others = static_cast<int>(run - min(left_in_row, Index{run}));
      if (others > 0 && col >= others && has_runs(image, {row, col - others, row, col - others + run - 1})) {
        const auto values = run_of<run>(image, row, col - others);
        return fold_run(fold, make_run<run>([&](int i) { return kept_if(values[i], i >= others); }),
                        first - others);
      }
    }
    // Past the end it reads the last value again: with no branch between them, the loads overlap.
    const auto last = static_cast<int>(min(left_in_row, Index{run})) - 1;
    const auto value_at = [&](int i) { return kept_if(image.at(row, col + min(i, last)), i <= last); };
    return fold_run(fold, make_run<run>(value_at), first);
  }
};

template <class Fusion, class Fold>
struct AcrossLines {
  using Image = decltype(std::declval<const Fusion&>().image(0));
  static constexpr int run = run_costs<Image, Fold>.run(true);

  Fusion fusion;

  /// The state of the team's part, in rank 0.
  ISOGRID_HD ISOGRID_INLINE StateOf<Fold> operator()(const Thread& t, const Reduction& reduction,
                                                     const Teams& teams, const Seat& seat,
                                                     const Fold& fold) const {
    const Index span = teams.steps * run, begin = (Index{seat.part} * teams.size() + seat.rank) * span;
    const Index end = min(begin + span, reduction.lines);
    Subtrees<Fold> subtrees;
    Cascade cascade{fold, subtrees};
    if (seat.result < reduction.results && begin < end) {
      const Index result_row = seat.result / reduction.cols, col = seat.result - result_row * reduction.cols;
      const ItemRow first = reduction.first_line_of(result_row);
      ISOGRID_NO_UNROLL
      for (Index k = begin; k < end; k += run) {
        const auto value_at = [&](int i) {
          const ItemRow line = reduction.line_after(first, min(k + i, end - 1));
          return kept_if(fusion.image(line.item).at(line.row, col), k + i < end);
        };
        cascade.push(fold_run(fold, make_run<run>(value_at), k));
      }
    }
    return fold_team(t, teams, fold, cascade.total(), seat.rank);
  }
};

}  // namespace isogrid::detail
